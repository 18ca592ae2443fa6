// Small kernels, most of them wrong on purpose, for the emulator's own tests. Each takes an array
// of 64 floats, and is written for blocks of 64 threads with 64 doubles of shared memory.
#pragma once

namespace taskdict::samples {

void reverse(float* data);
void use_warp_intrinsics(float* data);
void record_order(float* data);

void reverse_without_barrier(float* data);
void overwrite_what_others_read(float* data);
void order_by_shuffle(float* data);
void order_warps_by_warp_barrier(float* data);
void write_own_entry(float* data);
void read_past_the_end(float* data);
void write_before_the_start(float* data);
void write_past_shared_memory(float* data);
void read_new_shared_memory(float* data);
void write_misaligned(float* data);
void leave_before_barrier(float* data);
void wait_at_two_barriers(float* data);
void shuffle_in_a_branch(float* data);
void leave_self_out_of_mask(float* data);

}  // namespace taskdict::samples
