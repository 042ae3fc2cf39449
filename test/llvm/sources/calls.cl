// Everything that makes a compiler refer to an address: calls, constant tables, pointers in data, an import.
__constant int fibonacci[8] = {1, 2, 3, 5, 8, 13, 21, 34};
__constant int primes[2] = {7, 11};
__constant int *__constant tables[2] = {fibonacci, primes + 1};
__global int counter = 3;
__global int histogram[16];
extern __attribute__((visibility("default"))) __global int imported;

__attribute__((noinline)) int look_up(int x) {
  return x * fibonacci[x & 7] + counter + histogram[x & 15] + *tables[x & 1];
}

__attribute__((noinline)) static int square_and_look_up(int x) { return x * x + look_up(x); }

__kernel void reverse(__global int *data, int count) {
  __local int shared[64];
  int scratch[40];
  int lane = __builtin_amdgcn_workitem_id_x();
  for (int index = 0; index < count; index++) scratch[index % 40] = data[index];
  shared[lane] = square_and_look_up(lane) + imported;
  __builtin_amdgcn_s_barrier();
  data[lane] = shared[63 - lane] + scratch[count % 40];
}

__kernel void scale(__global float *data, float factor, double bias) {
  int lane = __builtin_amdgcn_workitem_id_x();
  data[lane] = data[lane] > 0.5f ? data[lane] * factor : (float)(bias / data[lane]);
}
