"""Interprets a PTX kernel on one warp, as far as the solvers need, and counts its instructions.

A register is 32 lanes of 64 bits. Global and shared memory are one array of bytes. The lanes with
the lowest program counter run first, so that divergent paths meet again.
"""

import operator
import re
from collections import Counter

import numpy as np

LANES = np.arange(32)
TYPES = {
    f"{kind}{8 * n}": np.dtype(f"{to}{n}") for n in (1, 2, 4, 8) for kind, to in ("bu", "uu", "si")
}
TYPES |= {"f32": np.dtype("f4"), "f64": np.dtype("f8"), "pred": np.dtype("?")}
COMPARISONS = {name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")}
COLLECTIVES = ("shfl", "vote", "redux", "bar")
ARITHMETIC = {
    "mov": lambda a: a,
    "cvta": lambda a: a,
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "mad": lambda a, b, c: a * b + c,
    "fma": lambda a, b, c: a * b + c,
    "div": np.divide,
    "rcp": np.reciprocal,
    "rsqrt": lambda a: 1 / np.sqrt(a),
    "abs": np.abs,
    "neg": np.negative,
    "min": np.fmin,
    "max": np.fmax,
    "and": np.bitwise_and,
    "or": np.bitwise_or,
    "xor": np.bitwise_xor,
    "not": np.invert,
    "copysign": lambda a, b: np.copysign(b, a),
    "popc": np.vectorize(lambda a: int(a).bit_count()),
    "brev": np.vectorize(lambda a: int(f"{a:032b}"[::-1], 2)),
    "bfind": np.vectorize(lambda a: 32 - int(a).bit_length() if a else -1),  # As a shift.
}


def parse(ptx, kernel):
    """The instructions as (guard, name's parts, operands), and the place of each label."""
    body = ptx.split(f".entry {kernel}(")[1].split("\n{", 1)[1].split("\n}\n")[0]
    code, labels = [], {}
    for line in (line.split("//")[0].strip() for line in body.splitlines()):
        if line.endswith(":"):
            labels[line[:-1]] = len(code)
        elif match := re.fullmatch(r"(?:@(!?%\w+)\s+)?([a-z][\w.]*)\s*(.*);", line):
            code.append((match[1], match[2].split("."), re.findall(r"\{.*?\}|[^,\s]+", match[3])))
    return code, labels


class Warp:
    def __init__(self, memory, parameters):
        """Shared memory starts at address 0."""
        self.memory, self.parameters = memory, parameters
        self.registers = {"%tid.x": LANES.astype(np.uint64)}
        self.counts = Counter()

    def read(self, operand, dtype):
        if operand.startswith("%"):
            bits = self.registers.setdefault(operand, np.zeros(32, np.uint64))
        elif operand.startswith(("0d", "0f")):
            bits = np.full(32, int(operand[2:], 16), np.uint64)
        else:
            number = 0 if "shared" in operand else int(operand.rstrip("U"), 0)
            bits = np.full(32, number % 2**64, np.uint64)
        return bits != 0 if dtype.kind == "b" else bits.astype(f"u{dtype.itemsize}").view(dtype)

    def write(self, operand, values, dtype, active):
        values = np.broadcast_to(values, 32).astype(dtype)
        bits = values.view(f"u{dtype.itemsize}") if dtype.kind == "f" else values
        target = self.registers.setdefault(operand.split("|")[0], np.zeros(32, np.uint64))
        target[active] = bits.astype(np.uint64)[active]

    def run(self, code, labels):
        places, waiting = np.zeros(32, int), np.zeros(32, bool)
        while (place := places[~waiting].min()) < len(code):
            guard, parts, operands = code[place]
            active = places == place
            if parts[0] in COLLECTIVES and not active.all():
                waiting |= active
                continue
            waiting &= ~active
            self.counts[parts[0]] += 1
            places[active] += 1
            if guard:
                active &= self.read(guard.lstrip("!"), TYPES["pred"]) != guard.startswith("!")
            if parts[0] in ("bra", "ret"):
                places[active] = labels[operands[0]] if operands else len(code)
            elif parts[0] != "bar":
                with np.errstate(all="ignore"):
                    self.execute(parts, operands, active)

    def execute(self, parts, operands, active):
        dtype, (target, *sources) = TYPES[parts[-1]], operands
        if parts[0] in ("ld", "st"):
            self.access(parts, operands, dtype, active)
        elif target.startswith("{"):
            for i, half in enumerate(re.findall(r"%\w+", target)):
                self.write(
                    half, self.read(sources[0], dtype) >> np.uint64(32 * i), TYPES["u32"], active
                )
        elif sources[0].startswith("{"):
            low, high = (self.read(half, TYPES["u32"]) for half in re.findall(r"%\w+", sources[0]))
            self.write(target, low | high.astype(dtype) << np.uint64(32), dtype, active)
        else:
            self.write(target, *self.compute(parts, sources, dtype), active)

    def compute(self, parts, sources, dtype):
        name, values = parts[0], [self.read(source, dtype) for source in sources]
        if name == "setp":
            unordered = np.isnan(values[0]) | np.isnan(values[1])
            result = COMPARISONS[parts[1][:2]](*values)
            return np.where(unordered, parts[1].endswith("u"), result), TYPES["pred"]
        if name == "selp":
            return np.where(self.read(sources[2], TYPES["pred"]), *values[:2]), dtype
        if name == "cvt":
            return values[0], TYPES[parts[-2]]
        if name in ("shl", "shr"):
            count = self.read(sources[1], TYPES["u32"]).astype(dtype)
            return values[0] << count if name == "shl" else values[0] >> count, dtype
        if name == "shfl":
            return values[0][(values[1] if "idx" in parts else LANES ^ values[1]) % 32], dtype
        if name == "vote":
            return values[0].any() if "any" in parts else (values[0] << LANES).sum(), dtype
        if name == "redux":
            return values[0].min(), dtype
        if name not in ARITHMETIC or "hi" in parts:
            raise NotImplementedError(".".join(parts))
        if "wide" in parts:
            dtype = TYPES[parts[-1][0] + "64"]
            values = [each.astype(dtype) for each in values[:2]]
            values += [self.read(source, dtype) for source in sources[2:]]
        return ARITHMETIC[name](*values), dtype

    def access(self, parts, operands, dtype, active):
        registers, address = operands if parts[0] == "ld" else operands[::-1]
        base, _, offset = address[1:-1].partition("+")
        if "param" in parts:
            self.write(registers, self.parameters[int(base.split("_")[-1])], dtype, active)
            return
        start = self.read(base, TYPES["s32"]) + int(offset or 0)
        words = self.memory.view(dtype)
        for i, register in enumerate(registers.strip("{}").split(", ")):
            at = np.where(active, start // dtype.itemsize + i, 0)
            if parts[0] == "ld":
                self.write(register, words[at], dtype, active)
            else:
                words[at[active]] = self.read(register, dtype)[active]
