; RUN: opt -mtriple=riscv64 -mattr=+v -passes=riscv-codegenprepare -S %s
define float @sums(<4 x float> %row, <vscale x 2 x i16> %counts, i16 %first, i32 %n, i1 %more, ptr %p) {
entry:
  br label %loop
loop:
  %sum = phi float [ 2.5, %entry ], [ %summed, %loop ]
  %peak = phi i16 [ %first, %entry ], [ %peaked, %loop ]
  %bits = phi i16 [ 7, %entry ], [ %mixed, %loop ]
  %logged = phi float [ 0.0, %entry ], [ %read.twice, %loop ]
  %fading = phi float [ 0.0, %entry ], [ %halved, %loop ]
  %summed = call nsz float @llvm.vector.reduce.fadd.v4f32(float %sum, <4 x float> %row) ; want cgp.reduction-phi applied
  %peaked = call i16 @llvm.vp.reduce.smax.nxv2i16(i16 %peak, <vscale x 2 x i16> %counts, <vscale x 2 x i1> splat (i1 true), i32 %n) ; want cgp.reduction-phi applied
  %mixed = call i16 @llvm.vp.reduce.xor.nxv2i16(i16 %bits, <vscale x 2 x i16> %counts, <vscale x 2 x i1> splat (i1 true), i32 %n) ; want cgp.reduction-phi applied
  store float %logged, ptr %p
  %read.twice = call float @llvm.vector.reduce.fadd.v4f32(float %logged, <4 x float> %row) ; want cgp.reduction-phi rejected phi-one-use "the store on line 14"
  %grown = call float @llvm.vector.reduce.fadd.v4f32(float %fading, <4 x float> %row) ; want cgp.reduction-phi rejected phi-loops-back "%halved"
  %halved = fmul float %grown, 0.5
  %afresh = call float @llvm.vector.reduce.fadd.v4f32(float 0.0, <4 x float> %row) ; want cgp.reduction-phi rejected start-is-phi
  br i1 %more, label %loop, label %done
done:
  ret float %summed
}
