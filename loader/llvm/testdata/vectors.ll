define <4 x i32> @ones() {
  %f = freeze <4 x i32> <i32 -1, i32 undef, i32 -1, i32 -1>
  ret <4 x i32> %f
}

define <4 x i32> @one_source(ptr %p) {
  %v = load <4 x i32>, ptr %p
  %s = shufflevector <4 x i32> %v, <4 x i32> poison, <4 x i32> <i32 3, i32 1, i32 1, i32 0>
  %f = freeze <4 x i32> %s
  ret <4 x i32> %f
}
