; RUN: opt -mtriple=riscv64 -mattr=+v -passes=riscv-codegenprepare -S %s
; A vector loop in IR: two phis are reshaped for RISC-V, and a broadcast load is not, for want of a proof.
define float @weighted_sum(ptr %samples, ptr %weight, i64 %count, ptr %clipped) vscale_range(2,1024) {
entry:
  %some = icmp ne i64 %count, 0
  call void @llvm.assume(i1 %some)
  br label %loop

loop:
  %left = phi i64 [ %count, %entry ], [ %rest, %loop ]
  %at = phi ptr [ %samples, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %sum.next, %loop ]
  %over = phi <vscale x 2 x i1> [ zeroinitializer, %entry ], [ %over.next, %loop ]
  %vl = call i32 @llvm.experimental.get.vector.length.i64(i64 %left, i32 2, i1 true)
  %x = call <vscale x 2 x float> @llvm.vp.load.nxv2f32.p0(ptr %at, <vscale x 2 x i1> splat (i1 true), i32 %vl)
  %w = call <vscale x 2 x float> @llvm.experimental.vp.strided.load.nxv2f32.p0.i64(ptr %weight, i64 0, <vscale x 2 x i1> splat (i1 true), i32 %vl)
  %y = fmul <vscale x 2 x float> %x, %w
  %sum.next = call float @llvm.vp.reduce.fadd.nxv2f32(float %sum, <vscale x 2 x float> %y, <vscale x 2 x i1> splat (i1 true), i32 %vl)
  %loud = fcmp ogt <vscale x 2 x float> %y, splat (float 1.0)
  %over.next = call <vscale x 2 x i1> @llvm.vp.merge.nxv2i1(<vscale x 2 x i1> %loud, <vscale x 2 x i1> splat (i1 true), <vscale x 2 x i1> %over, i32 %vl)
  %step = zext i32 %vl to i64
  %next = getelementptr float, ptr %at, i64 %step
  %rest = sub i64 %left, %step
  %done = icmp eq i64 %rest, 0
  br i1 %done, label %exit, label %loop

exit:
  %any = call i1 @llvm.vector.reduce.or.nxv2i1(<vscale x 2 x i1> %over.next)
  store i1 %any, ptr %clipped
  ret float %sum.next
}
