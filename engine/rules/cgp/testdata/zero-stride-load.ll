; RUN: opt -mtriple=riscv64 -mattr=+v -passes=riscv-codegenprepare -S %s
define <2 x half> @masks(ptr %p, <2 x i1> %m) {
  %all = call <2 x half> @llvm.experimental.vp.strided.load.v2f16.p0.i64(ptr align 16 %p, i64 0, <2 x i1> splat (i1 true), i32 2) ; want cgp.zero-stride-load applied
  %holed = call <2 x half> @llvm.experimental.vp.strided.load.v2f16.p0.i64(ptr align 16 %p, i64 0, <2 x i1> <i1 poison, i1 true>, i32 1) ; want cgp.zero-stride-load applied
  %undef = call <2 x half> @llvm.experimental.vp.strided.load.v2f16.p0.i64(ptr align 16 %p, i64 0, <2 x i1> <i1 true, i1 undef>, i32 1) ; want cgp.zero-stride-load rejected mask-all-true "Lane 1 of the mask is undef"
  %none = call <2 x half> @llvm.experimental.vp.strided.load.v2f16.p0.i64(ptr align 16 %p, i64 0, <2 x i1> poison, i32 1) ; want cgp.zero-stride-load rejected mask-all-true "true in none"
  %some = call <2 x half> @llvm.experimental.vp.strided.load.v2f16.p0.i64(ptr align 16 %p, i64 0, <2 x i1> %m, i32 1) ; want cgp.zero-stride-load rejected mask-all-true "%m is an argument"
  %strided = call <2 x half> @llvm.experimental.vp.strided.load.v2f16.p0.i64(ptr align 16 %p, i64 2, <2 x i1> splat (i1 true), i32 2) ; want cgp.zero-stride-load rejected stride-zero
  %empty = call <2 x half> @llvm.experimental.vp.strided.load.v2f16.p0.i64(ptr align 16 %p, i64 0, <2 x i1> splat (i1 true), i32 0) ; want cgp.zero-stride-load rejected evl-non-zero "reads nothing"
  ret <2 x half> %all
}

define <2 x half> @guarded(ptr %p, i32 %0) {
  %2 = icmp eq i32 %0, 0
  %early = call <2 x half> @llvm.experimental.vp.strided.load.v2f16.p0.i64(ptr align 16 %p, i64 0, <2 x i1> splat (i1 true), i32 %0) ; want cgp.zero-stride-load rejected evl-non-zero "The branch on line 16 tests %0"
  br i1 %2, label %5, label %3

3:                                                ; preds = %1
  %4 = call <2 x half> @llvm.experimental.vp.strided.load.v2f16.p0.i64(ptr align 16 %p, i64 0, <2 x i1> splat (i1 true), i32 %0) ; want cgp.zero-stride-load applied
  br label %5

5:                                                ; preds = %3, %1
  %6 = phi <2 x half> [ %4, %3 ], [ %early, %1 ]
  ret <2 x half> %6
}

define void @unheeded(ptr %p, i32 %assumed, i32 %switched, <2 x i32> %lengths) {
  %some = icmp ugt i32 %assumed, 0
  call void @llvm.assume(i1 %some)
  %a = call <2 x half> @llvm.experimental.vp.strided.load.v2f16.p0.i64(ptr align 16 %p, i64 0, <2 x i1> splat (i1 true), i32 %assumed) ; want cgp.zero-stride-load rejected evl-non-zero "consults no assumptions"
  switch i32 %switched, label %go [
    i32 0, label %done
  ]
go:
  %b = call <2 x half> @llvm.experimental.vp.strided.load.v2f16.p0.i64(ptr align 16 %p, i64 0, <2 x i1> splat (i1 true), i32 %switched) ; want cgp.zero-stride-load rejected evl-non-zero "only a br"
  %doubled = shl <2 x i32> %lengths, splat (i32 1)
  %first = extractelement <2 x i32> %doubled, i64 0
  %c = call <2 x half> @llvm.experimental.vp.strided.load.v2f16.p0.i64(ptr align 16 %p, i64 0, <2 x i1> splat (i1 true), i32 %first) ; want cgp.zero-stride-load unknown evl-non-zero "%doubled"
  br label %done
done:
  ret void
}
