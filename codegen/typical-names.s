// typical-kernel.s includes this.
.set s_arguments, 0
.set v_sum, 2
.equ LANES, 64
