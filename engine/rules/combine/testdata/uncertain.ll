; RUN: llc -mtriple=x86_64 %s -o -

define i32 @division_becomes_a_product(ptr %p) {
  %x = load i32, ptr %p
  %third = udiv i32 %x, 3
  %f = freeze i32 %third  ; want dag.freeze-push rejected cannot-create-poison ; want dag.freeze-push unknown "would then try the freeze again"
  ret i32 %f
}

define i32 @one_lane_needed(<4 x i32> %v, ptr %p) {
  %x = load i32, ptr %p
  %w = insertelement <4 x i32> %v, i32 %x, i32 3
  %f = freeze <4 x i32> %w  ; want dag.freeze-push unknown "may remove the freeze"
  %first = extractelement <4 x i32> %f, i32 0
  ret i32 %first
}

define i32 @from_another_block(i32 %a, i32 %b, i1 %c) {
  %low = urem i32 %a, %b
  br i1 %c, label %use, label %skip
use:
  %f = freeze i32 %low  ; want dag.freeze-drop unknown operand-well-defined "comes from another block"
  ret i32 %f
skip:
  ret i32 0
}

define i32 @unknown_intrinsic(i32 %a, i32 %b) {
  %crc = call i32 @llvm.smul.fix.i32(i32 %a, i32 %b, i32 4)
  %f = freeze i32 %crc  ; want dag.freeze-drop unknown operand-well-defined "how LLVM builds this smul.fix"
  ret i32 %f
}

define i32 @not_optimised(i32 %a, i32 %b) noinline optnone {
  %sum = add nsw i32 %a, %b
  %f = freeze i32 %sum  ; want dag.freeze-push unknown "without optimisation"
  ret i32 %f
}

define i1 @llvm_adds_one(ptr %p, i1 %a, ptr %q) {
  %x = load i32, ptr %p
  %f = freeze i32 %x  ; want dag.freeze-push rejected cannot-create-poison
  store i32 %f, ptr %q
  %positive = icmp sgt i32 %f, 0
  %both = select i1 %a, i1 %positive, i1 false  ; want dag.freeze-drop unknown "a freeze of its own"
  ret i1 %both
}

define void @store_is_overwritten(ptr %p) {
  %env = call i256 @llvm.get.fpenv.i256()  ; want dag.get-fpenv unknown "may merge them"
  store i32 1, ptr %p
  store i256 %env, ptr %p
  ret void
}

define i32 @operand_folds_to_zero(i8 %a, i32 %n) {
  %wide = zext i8 %a to i32
  %scaled = mul i32 %wide, 6
  %zero = lshr i32 %scaled, 20
  %narrow = trunc i32 %zero to i16
  %back = sext i16 %narrow to i32
  %shifted = shl i32 %back, %n
  %f = freeze i32 %shifted  ; want dag.freeze-push unknown "try the freeze again"
  ret i32 %f
}

declare i32 @llvm.smul.fix.i32(i32, i32, i32)
declare i256 @llvm.get.fpenv.i256()
