; RUN: opt -mtriple=riscv64 -mattr=+v -passes=riscv-codegenprepare -S %s
; with next
define <4 x i1> @search(<4 x i1> %hit, i32 %n, i1 %more, ptr %p) {
entry:
  br label %loop
loop:
  %seen = phi <4 x i1> [ zeroinitializer, %entry ], [ %found, %loop ]
  %shared = phi <4 x i1> [ zeroinitializer, %entry ], [ %read.twice, %loop ]
  %seeded = phi <4 x i1> [ %hit, %entry ], [ %from.seed, %loop ]
  %reversed = phi <4 x i1> [ %zero.second, %loop ], [ zeroinitializer, %entry ]
  %flipped = phi <4 x i1> [ zeroinitializer, %entry ], [ %not, %loop ]
  %found.raw = call <4 x i1> @llvm.vp.merge.v4i1(<4 x i1> %hit, <4 x i1> splat (i1 true), <4 x i1> %seen, i32 %n)
  %found = freeze <4 x i1> %found.raw ; want cgp.widen-frozen-merge applied
  %read.twice.raw = call <4 x i1> @llvm.vp.merge.v4i1(<4 x i1> %hit, <4 x i1> splat (i1 true), <4 x i1> %shared, i32 %n)
  %read.twice = freeze <4 x i1> %read.twice.raw ; want cgp.widen-frozen-merge rejected phi-one-use "the store"
  store <4 x i1> %shared, ptr %p
  %from.seed.raw = call <4 x i1> @llvm.vp.merge.v4i1(<4 x i1> %hit, <4 x i1> splat (i1 true), <4 x i1> %seeded, i32 %n)
  %from.seed = freeze <4 x i1> %from.seed.raw ; want cgp.widen-frozen-merge rejected phi-starts-zero "%hit"
  %zero.second.raw = call <4 x i1> @llvm.vp.merge.v4i1(<4 x i1> %hit, <4 x i1> splat (i1 true), <4 x i1> %reversed, i32 %n)
  %zero.second = freeze <4 x i1> %zero.second.raw ; want cgp.widen-frozen-merge rejected phi-starts-zero "second entry"
  %to.flip.raw = call <4 x i1> @llvm.vp.merge.v4i1(<4 x i1> %hit, <4 x i1> splat (i1 true), <4 x i1> %flipped, i32 %n)
  %to.flip = freeze <4 x i1> %to.flip.raw ; want cgp.widen-frozen-merge rejected phi-loops-back "%not"
  %not = xor <4 x i1> %to.flip, splat (i1 true)
  %once.raw = call <4 x i1> @llvm.vp.merge.v4i1(<4 x i1> %hit, <4 x i1> splat (i1 true), <4 x i1> %hit, i32 %n)
  %once = freeze <4 x i1> %once.raw ; want cgp.widen-frozen-merge rejected false-is-phi
  %words.raw = call <4 x i32> @llvm.vp.merge.v4i32(<4 x i1> %hit, <4 x i32> splat (i32 1), <4 x i32> zeroinitializer, i32 %n)
  %words = freeze <4 x i32> %words.raw ; want cgp.widen-frozen-merge rejected result-i1
  br i1 %more, label %loop, label %done
done:
  ret <4 x i1> %found
}

define void @two_latches(<4 x i1> %hit, i32 %n, i1 %more) {
entry:
  br label %loop
loop:
  %seen = phi <4 x i1> [ zeroinitializer, %entry ], [ %found, %loop ], [ %found, %latch ]
  %found.raw = call <4 x i1> @llvm.vp.merge.v4i1(<4 x i1> %hit, <4 x i1> splat (i1 true), <4 x i1> %seen, i32 %n)
  %found = freeze <4 x i1> %found.raw ; want cgp.widen-frozen-merge rejected phi-two-inputs "3 entries"
  br i1 %more, label %loop, label %latch
latch:
  br label %loop
}
