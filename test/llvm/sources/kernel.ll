; A kernel that reads a table, so that its object has relocations with addends.
@table = internal addrspace(4) constant [4 x i32] [i32 1, i32 2, i32 3, i32 5]

define amdgpu_kernel void @look_up(ptr addrspace(1) %out, i32 %index) {
  %place = getelementptr i32, ptr addrspace(4) @table, i32 %index
  %value = load i32, ptr addrspace(4) %place
  store i32 %value, ptr addrspace(1) %out
  ret void
}
