// So much LDS that few waves fit. The descriptor then allocates more registers than the metadata counts.
__attribute__((reqd_work_group_size(64, 1, 1))) kernel void shuffle(global int *data) {
  local int shared[15000];
  unsigned id = __builtin_amdgcn_workitem_id_x();
  shared[id] = data[id];
  __builtin_amdgcn_s_barrier();
  data[id] = shared[data[0]];
}
