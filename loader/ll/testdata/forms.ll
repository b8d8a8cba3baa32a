; One of each form that the reader knows, in the spellings of clang, rustc and LLVM's tests.
source_filename = "forms.c"
target datalayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"
target triple = "riscv64-unknown-linux-gnu"
module asm "nop"

%struct.node = type { ptr, [2 x i16], %"core::cell::Cell<u8>" }
%"core::cell::Cell<u8>" = type <{ i8 }>
$shared = comdat any

@limit = dso_local constant i32 40, align 4
@text = private unnamed_addr constant [8 x i8] c"a}; \22b\0A\00", align 1
@targets = internal constant [1 x ptr] [ptr blockaddress(@jumps, %4)]
@other = alias i32, ptr @limit

declare i32 @printf(ptr noundef, ...) #1
declare i32 @__gxx_personality_v0(...)
declare range(i32 1, 9) i32 @digit(ptr captures(none) align 8 dereferenceable(16))
declare <vscale x 1 x i8>
  @llvm.riscv.vadd.nxv1i8.nxv1i8.i64(<vscale x 1 x i8>,
  <vscale x 1 x i8>, <vscale x 1 x i8>, i64)
declare double @llvm.experimental.constrained.fadd.f64(double, double, metadata, metadata)

; Function Attrs: nounwind
define linkonce_odr hidden noundef { i32, i1 } @"_ZN4demo5formsEv"(ptr %p, i32 signext %n, <2 x half> %"two halves") unnamed_addr #0 comdat($shared) personality ptr @__gxx_personality_v0 !dbg !3 {
start:
  %slot = alloca %struct.node, i32 2, align 8
    #dbg_declare(ptr %slot, !6, !DIExpression(DW_OP_plus_uconst, 4), !5)
  %field = getelementptr inbounds nuw %struct.node, ptr %slot, i64 1, i32 1, i32 0, !dbg !5
  %word = load atomic volatile i32, ptr getelementptr inbounds (i8, ptr @text, i64 4) syncscope("singlethread") acquire, align 4, !range !8
  store <2 x half> <half 0xH3C00, half -2.5e+00>, ptr %field, align 2
  %old = atomicrmw umax ptr %p, i32 u0xFF seq_cst
  %pair = cmpxchg weak ptr %p, i32 %old, i32 %word acq_rel monotonic, align 4
  fence release
  %less = fcmp fast ult <2 x half> %"two halves", zeroinitializer
  %long = fadd fp128 0xL00000000000000003FFF000000000000, 0xL00000000000000004000000000000000
  %nan = fmul float 0x7FF4000000000000, 1.0
  %same = icmp samesign slt i32 %n, ptrtoint (ptr @limit to i32)
  %asm = tail call i32 asm sideeffect "mv $0, $1", "=r,r"(i32 %n) #1, !srcloc !{i64 3}
  %digit = call i32 @digit(ptr %p) [ "deopt"(i32 %asm) ]
  %strict = call double @llvm.experimental.constrained.fadd.f64(double 1.0, double 2.0, metadata !"round.dynamic", metadata !"fpexcept.strict")
  %count = invoke i32 (ptr, ...) @printf(ptr noundef nonnull @text, i32 %digit)
          to label %"is fine" unwind label %caught

"is fine":                                        ; preds = %start
  switch i32 %count, label %out [
    i32 0, label %out ; twice
    i32 -1, label %never
  ]

caught:
  %thrown = landingpad { ptr, i32 }
          cleanup
          catch ptr null
  resume { ptr, i32 } %thrown

never:
  unreachable

out:
  %result = insertvalue { i32, i1 } %pair, i1 %same, 1
  ret { i32, i1 } %result
}

define i8 @jumps(ptr %0) {
  %2 = call <2 x i8> @llvm.experimental.vp.strided.load.v2i8.p0.i32(ptr %0, i32 0, <2 x i1> splat (i1 true), i32 1)
  %3 = extractelement <2 x i8> %2, i64 0
  indirectbr ptr %0, [label %4]

4:
  ret i8 %3
}

define void @windows() personality ptr @__gxx_personality_v0 {
  invoke void @windows() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %pad = catchpad within %switch [ptr null, i32 64, ptr null]
  catchret from %pad to label %done
done:
  ret void
}

define <vscale x 2 x i1> @one_line() { ret <vscale x 2 x i1> shufflevector (<vscale x 2 x i1> insertelement (<vscale x 2 x i1> poison, i1 true, i64 0), <vscale x 2 x i1> poison, <vscale x 2 x i32> zeroinitializer) }

attributes #0 = { nounwind memory(argmem: readwrite) vscale_range(2,4) "target-features"="+v,+zvl128b" }
attributes #1 = { nounwind }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "forms.c", directory: "src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "file: !9", scope: !1, file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocation(line: 12, column: 3, scope: !3)
!6 = !DILocalVariable(name: "slot", scope: !3, file: !1, line: 2, type: !7)
!7 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!8 = !{i32 1, i32 5, i32 8, i32 9}
