; RUN: opt -mtriple=riscv64 -passes=riscv-codegenprepare -S %s
; with next
@product = global i64 0

define void @scalable(<vscale x 8 x i32> %v0, <vscale x 2 x i32> %v1, <vscale x 12 x i16> %v2, <vscale x 5 x i32> %v3, <vscale x 8 x i24> %v4) "target-features"="+v" {
  %p0 = call i32 @llvm.vector.reduce.mul.nxv8i32(<vscale x 8 x i32> %v0) ; want cgp.mul-reduce-scalable applied "4 registers"
  store i32 %p0, ptr @product
  %p1 = call i32 @llvm.vector.reduce.mul.nxv2i32(<vscale x 2 x i32> %v1) ; want cgp.mul-reduce-scalable rejected wider-than-m1
  store i32 %p1, ptr @product
  %p2 = call i16 @llvm.vector.reduce.mul.nxv12i16(<vscale x 12 x i16> %v2) ; want cgp.mul-reduce-scalable rejected pieces-power-of-two "3 registers"
  store i16 %p2, ptr @product
  %p3 = call i32 @llvm.vector.reduce.mul.nxv5i32(<vscale x 5 x i32> %v3) ; want cgp.mul-reduce-scalable unknown "lose the last lanes"
  store i32 %p3, ptr @product
  %p4 = call i24 @llvm.vector.reduce.mul.nxv8i24(<vscale x 8 x i24> %v4) ; want cgp.mul-reduce-scalable unknown "i24"
  store i24 %p4, ptr @product
  ret void
}

define void @fixed(<16 x i32> %v0, <4 x i32> %v1, <12 x i32> %v2) "target-features"="+v" {
  %p0 = call i32 @llvm.vector.reduce.mul.v16i32(<16 x i32> %v0) ; want cgp.mul-reduce-fixed applied "folded in half"
  store i32 %p0, ptr @product
  %p1 = call i32 @llvm.vector.reduce.mul.v4i32(<4 x i32> %v1) ; want cgp.mul-reduce-fixed rejected wider-than-m1
  store i32 %p1, ptr @product
  %p2 = call i32 @llvm.vector.reduce.mul.v12i32(<12 x i32> %v2) ; want cgp.mul-reduce-fixed rejected lanes-power-of-two
  store i32 %p2, ptr @product
  %p3 = call i64 @llvm.vector.reduce.mul.v4i64(<4 x i64> <i64 2, i64 3, i64 5, i64 7>) ; want cgp.mul-reduce-fixed applied
  store i64 %p3, ptr @product
  ret void
}

define void @exact(<vscale x 4 x i32> %v0, <32 x i32> %v1, <64 x i32> %v2) vscale_range(2,2) "target-features"="+v" {
  %p0 = call i32 @llvm.vector.reduce.mul.nxv4i32(<vscale x 4 x i32> %v0) ; want cgp.mul-reduce-scalable applied "fixed vector of 8 lanes"
  store i32 %p0, ptr @product
  %p1 = call i32 @llvm.vector.reduce.mul.v32i32(<32 x i32> %v1) ; want cgp.mul-reduce-fixed applied "8 registers"
  store i32 %p1, ptr @product
  %p2 = call i32 @llvm.vector.reduce.mul.v64i32(<64 x i32> %v2) ; want cgp.mul-reduce-fixed applied "folded in half"
  store i32 %p2, ptr @product
  ret void
}

define void @scalar_only(<vscale x 8 x i32> %v0, <16 x i32> %v1) nounwind {
  %p0 = call i32 @llvm.vector.reduce.mul.nxv8i32(<vscale x 8 x i32> %v0) ; want cgp.mul-reduce-scalable rejected has-vector
  store i32 %p0, ptr @product
  %p1 = call i32 @llvm.vector.reduce.mul.v16i32(<16 x i32> %v1) ; want cgp.mul-reduce-fixed rejected has-vector
  store i32 %p1, ptr @product
  ret void
}
