"""How large the jobs are."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Sizes:
    name: str = "full"
    turns: int = 7
    meshes: int = 100
    signals: int = 500_000
    triplets: int = 25
    vertices: int = 2250  # Of each shape in a training step.
    patches: int = 30_000
    samples: int = 30_000  # That a dictionary learns from.
    subset: int = 250  # Of the signals, for a slow peer.
    few: int = 24  # The same in a large dictionary.
    sentences: int = 9240
    sentence_atoms: tuple[int, ...] = (1024, 4096)
    generated: int = 20_000
    largest_dictionary: tuple[int, int] = (16_384, 768)
    streamed: int = 10_000_000
    their_epochs: int = 2  # Of trainDL, in a large dictionary.
    classifier_epochs: int = 20
    layer_signals: int = 4096
    passes: int = 50  # The longest budget of our learner,
    batches: int = 1000  # and of trainDL.
    eigenpairs: int = 200
    features: int = 100_000
    columns: int = 4096
    classes: int = 950
    bits: int = 1554
    held_out: int = 8192
    codes: int = 1_000_000
    queries: int = 250
    peak_order: int = 2048  # Of the matrices whose product measures the peak rate.
    peak_bytes: int = 1 << 28


FULL = Sizes()
QUICK = Sizes(
    name="quick",
    turns=1,
    meshes=12,
    signals=20_000,
    triplets=4,
    vertices=500,
    patches=1000,
    samples=1000,
    subset=50,
    few=2,
    sentences=300,
    sentence_atoms=(200,),
    generated=50,
    largest_dictionary=(1100, 96),
    streamed=20_000,
    their_epochs=1,
    classifier_epochs=2,
    layer_signals=100,
    passes=5,
    batches=10,
    eigenpairs=12,
    features=2000,
    columns=64,
    classes=10,
    bits=24,
    held_out=500,
    codes=20_000,
    queries=20,
    peak_order=512,
    peak_bytes=1 << 24,
)
