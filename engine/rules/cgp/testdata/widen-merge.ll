; RUN: opt -mtriple=riscv64 -mattr=+v -passes=riscv-codegenprepare -S %s
define <4 x i1> @search(<4 x i1> %hit, i32 %n, i1 %more, ptr %p) {
entry:
  br label %loop
loop:
  %seen = phi <4 x i1> [ zeroinitializer, %entry ], [ %found, %loop ]
  %shared = phi <4 x i1> [ zeroinitializer, %entry ], [ %read.twice, %loop ]
  %seeded = phi <4 x i1> [ %hit, %entry ], [ %from.seed, %loop ]
  %reversed = phi <4 x i1> [ %zero.second, %loop ], [ zeroinitializer, %entry ]
  %flipped = phi <4 x i1> [ zeroinitializer, %entry ], [ %not, %loop ]
  %found = call <4 x i1> @llvm.vp.merge.v4i1(<4 x i1> %hit, <4 x i1> splat (i1 true), <4 x i1> %seen, i32 %n) ; want cgp.widen-merge applied
  %read.twice = call <4 x i1> @llvm.vp.merge.v4i1(<4 x i1> %hit, <4 x i1> splat (i1 true), <4 x i1> %shared, i32 %n) ; want cgp.widen-merge rejected phi-one-use "the store"
  store <4 x i1> %shared, ptr %p
  %from.seed = call <4 x i1> @llvm.vp.merge.v4i1(<4 x i1> %hit, <4 x i1> splat (i1 true), <4 x i1> %seeded, i32 %n) ; want cgp.widen-merge rejected phi-starts-zero "%hit"
  %zero.second = call <4 x i1> @llvm.vp.merge.v4i1(<4 x i1> %hit, <4 x i1> splat (i1 true), <4 x i1> %reversed, i32 %n) ; want cgp.widen-merge rejected phi-starts-zero "second entry"
  %to.flip = call <4 x i1> @llvm.vp.merge.v4i1(<4 x i1> %hit, <4 x i1> splat (i1 true), <4 x i1> %flipped, i32 %n) ; want cgp.widen-merge rejected phi-loops-back "%not"
  %not = xor <4 x i1> %to.flip, splat (i1 true)
  %once = call <4 x i1> @llvm.vp.merge.v4i1(<4 x i1> %hit, <4 x i1> splat (i1 true), <4 x i1> %hit, i32 %n) ; want cgp.widen-merge rejected false-is-phi
  %words = call <4 x i32> @llvm.vp.merge.v4i32(<4 x i1> %hit, <4 x i32> splat (i32 1), <4 x i32> zeroinitializer, i32 %n) ; want cgp.widen-merge rejected result-i1
  br i1 %more, label %loop, label %done
done:
  ret <4 x i1> %found
}

define void @two_latches(<4 x i1> %hit, i32 %n, i1 %more) {
entry:
  br label %loop
loop:
  %seen = phi <4 x i1> [ zeroinitializer, %entry ], [ %found, %loop ], [ %found, %latch ]
  %found = call <4 x i1> @llvm.vp.merge.v4i1(<4 x i1> %hit, <4 x i1> splat (i1 true), <4 x i1> %seen, i32 %n) ; want cgp.widen-merge rejected phi-two-inputs "3 entries"
  br i1 %more, label %loop, label %latch
latch:
  br label %loop
}

define void @frozen(<4 x i1> %hit, <4 x i1> %mark, i32 %n) {
entry:
  br label %loop
loop:
  %seen = phi <4 x i1> [ zeroinitializer, %entry ], [ %fixed, %loop ]
  %found = call <4 x i1> @llvm.vp.merge.v4i1(<4 x i1> %hit, <4 x i1> %mark, <4 x i1> %seen, i32 %n) ; want cgp.widen-merge rejected phi-loops-back "its freeze"
  %fixed = freeze <4 x i1> %found ; want cgp.widen-frozen-merge rejected in-this-release
  br label %loop
}
