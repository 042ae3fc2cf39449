// Loops within loops, one that lanes leave at different times, and work-groups of several sizes.
#define ID __builtin_amdgcn_workitem_id_x()

kernel void nest(global float *data, int rows, int columns) {
  float sum = 0;
  for (int row = 0; row < rows; row++)
#pragma nounroll
    for (int column = 0; column < columns; column++) sum += data[row * columns + column + ID];
  data[ID] = sum;
}

__attribute__((amdgpu_flat_work_group_size(1, 1024))) kernel void search(global int *data, int wanted) {
  int at = ID;
  while (data[at] != wanted) {
    if (data[at] < 0) break;
    at = data[at + 1];
  }
  data[ID] = at;
}

__attribute__((reqd_work_group_size(64, 1, 1))) kernel void reduce(global int *data) {
  local int shared[1088];
  shared[ID] = data[ID];
#pragma nounroll
  for (int step = 32; step > 0; step /= 2) {
    __builtin_amdgcn_s_barrier();
    if (ID < step) shared[ID] += shared[ID + data[step]];
  }
  data[ID] = shared[0];
}
