; RUN: llc -mtriple=x86_64 %s -o -

define i64 @flag_lost_to_a_twin(i64 %a, i64 %b, ptr %out) {
  %careful = sub nuw i64 %a, %b
  %f = freeze i64 %careful  ; want dag.freeze-drop applied "has nothing to do"
  %plain = sub i64 %a, %b
  store i64 %plain, ptr %out
  ret i64 %f
}

define i16 @shared(ptr %in, ptr %out) {
  %sample = load i16, ptr %in
  store volatile i16 %sample, ptr %out
  %f = freeze i16 %sample  ; want dag.freeze-share applied ; want dag.freeze-drop rejected operand-well-defined "from memory"
  ret i16 %f
}

define i64 @of_undef() {
  %f = freeze i64 undef  ; want dag.freeze-share rejected operand-not-undef ; want dag.freeze-push rejected cannot-create-poison "the undef node"
  ret i64 %f
}

define <2 x i64> @hole_among_ones() {
  %f = freeze <2 x i64> <i64 poison, i64 -1>  ; want dag.freeze-const-vector applied "all ones"
  ret <2 x i64> %f
}

define <2 x i64> @hole_among_numbers() {
  %f = freeze <2 x i64> <i64 12, i64 undef>  ; want dag.freeze-const-vector applied "become 0"
  ret <2 x i64> %f
}

define <2 x double> @hole_among_floats() {
  %f = freeze <2 x double> <double 2.5, double undef>  ; want dag.freeze-const-vector rejected lanes-constant ; want dag.freeze-push applied
  ret <2 x double> %f
}

define i32 @only_a_flag(i32 %a, i32 %b) {
  %sum = add nsw i32 %a, %b
  %f = freeze i32 %sum  ; want dag.freeze-push applied "the add loses nsw" ; want dag.freeze-share rejected operand-shared
  ret i32 %f
}

define i32 @down_to_the_load(ptr %p, i32 %a, i32 %b) {
  %x = load i32, ptr %p
  %scaled = mul i32 %x, %a
  %limited = call i32 @llvm.smin.i32(i32 %scaled, i32 %b)
  %f = freeze i32 %limited  ; want dag.freeze-push applied "(%scaled)" ; want dag.freeze-push applied "(%x)"
  ret i32 %f
}

define i32 @signed_shift(ptr %p) {
  %x = load i32, ptr %p
  %half = ashr i32 %x, 1
  %f = freeze i32 %half  ; want dag.freeze-push rejected not-right-shift ; want dag.freeze-const-vector rejected operand-build-vector
  ret i32 %f
}

define i64 @open_shift(i64 %x, i64 %n) {
  %moved = shl i64 %x, %n
  %f = freeze i64 %moved  ; want dag.freeze-push rejected cannot-create-poison "is not known to be below 64"
  ret i64 %f
}

define i32 @overflow_bit_in_use(ptr %p, i32 %y, ptr %flag) {
  %x = load i32, ptr %p
  %both = call { i32, i1 } @llvm.umul.with.overflow.i32(i32 %x, i32 %y)
  %product = extractvalue { i32, i1 } %both, 0
  %f = freeze i32 %product  ; want dag.freeze-push rejected single-result
  ret i32 %f
}

define i32 @overflow_bit_unused(ptr %p, i32 %y) {
  %x = load i32, ptr %p
  %both = call { i32, i1 } @llvm.usub.with.overflow.i32(i32 %x, i32 %y)
  %difference = extractvalue { i32, i1 } %both, 0
  %f = freeze i32 %difference  ; want dag.freeze-push rejected single-result ; want dag.freeze-push applied
  ret i32 %f
}

define float @sum_of_two_loads(ptr %p, ptr %q) {
  %x = load float, ptr %p
  %y = load float, ptr %q
  %sum = fadd float %x, %y
  %f = freeze float %sum  ; want dag.freeze-push rejected one-maybe-poison-operand "may both be poison"
  ret float %f
}

define float @product_of_two_loads(ptr %p, ptr %q) {
  %x = load float, ptr %p
  %y = load float, ptr %q
  %product = fmul fast float %x, %y
  %f = freeze float %product  ; want dag.freeze-push applied "loses nnan ninf nsz."
  ret float %f
}

define i32 @seventh_argument(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, i32 %g, i32 noundef %h) {
  %f = freeze i32 %h  ; want dag.freeze-push rejected cannot-create-poison "an argument on the stack"
  ret i32 %f
}

define i1 @moved_into_a_compare(ptr %p) {
  %x = load i32, ptr %p
  %small = icmp ult i32 %x, 10
  %f = freeze i1 %small  ; want dag.freeze-push rejected cannot-create-poison "(%x)"
  ret i1 %f
}

declare i32 @llvm.smin.i32(i32, i32)
declare { i32, i1 } @llvm.umul.with.overflow.i32(i32, i32)
declare { i32, i1 } @llvm.usub.with.overflow.i32(i32, i32)
