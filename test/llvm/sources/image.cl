// Loops, switches, barriers, atomics and arithmetic in several widths, with kernels that differ in their resources.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
__constant float weights[9] = {0.0625f, 0.125f, 0.0625f, 0.125f, 0.25f, 0.125f, 0.0625f, 0.125f, 0.0625f};
__constant char digits[] = "0123456789abcdef";

__attribute__((noinline)) static long collatz(long n) { return n <= 1 ? 0 : 1 + collatz(n & 1 ? 3 * n + 1 : n / 2) * 2; }

__kernel __attribute__((reqd_work_group_size(16, 16, 1))) void blur(__global const float *in, __global half *out, int width) {
  __local float tile[18][18];
  int x = __builtin_amdgcn_workitem_id_x(), y = __builtin_amdgcn_workitem_id_y();
  int at = (__builtin_amdgcn_workgroup_id_y() * 16 + y) * width + __builtin_amdgcn_workgroup_id_x() * 16 + x;
  tile[y + 1][x + 1] = in[at];
  __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
  __builtin_amdgcn_s_barrier();
  float sum = 0;
  for (int tap = 0; tap < width % 10; tap++) sum += weights[tap] * tile[y + tap / 3][x + tap % 3];
  out[at] = (half)sum * (half)1.5f + out[at + 1];
}

__kernel void count(__global const unsigned char *pixels, __global int *bins, __global char *text, long total, double gain) {
  int recent[24];
  for (long at = __builtin_amdgcn_workitem_id_x(); at < total; at += 64) {
    int value = recent[at % 24] = pixels[at];
    switch (value & 7) {
      case 0: __sync_fetch_and_add(bins + value, 1); break;
      case 1: __sync_fetch_and_xor(bins, recent[value % 24]); break;
      case 2: text[at] = digits[value >> 4]; break;
      case 5: bins[at] = (int)(gain * value / 3.0); break;
      default: bins[at] = collatz(total / (value + 1));
    }
  }
}
