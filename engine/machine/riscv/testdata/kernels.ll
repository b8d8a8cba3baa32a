; Each kernel gets a block of 4096 random bytes, and a pointer to its last 1024.

; A strip-mined loop whose last round is ragged, with a merge and a running sum.
define void @clamp_and_sum(ptr %block, ptr %out) {
entry:
  %byte = load i8, ptr %block
  %wide = zext i8 %byte to i32
  %count = or i32 %wide, 1
  br label %loop
loop:
  %left = phi i32 [ %count, %entry ], [ %rest, %loop ]
  %from = phi ptr [ %block, %entry ], [ %from.next, %loop ]
  %to = phi ptr [ %out, %entry ], [ %to.next, %loop ]
  %sum = phi i16 [ 0, %entry ], [ %total, %loop ]
  %vl = call i32 @llvm.experimental.get.vector.length.i32(i32 %left, i32 8, i1 true)
  %x = call <vscale x 8 x i16> @llvm.vp.load(ptr align 2 %from, <vscale x 8 x i1> splat (i1 true), i32 %vl)
  %negative = icmp slt <vscale x 8 x i16> %x, zeroinitializer
  %tripled = mul <vscale x 8 x i16> %x, splat (i16 3)
  %y = select <vscale x 8 x i1> %negative, <vscale x 8 x i16> %tripled, <vscale x 8 x i16> %x
  call void @llvm.vp.store(<vscale x 8 x i16> %y, ptr align 2 %to, <vscale x 8 x i1> splat (i1 true), i32 %vl)
  %total = call i16 @llvm.vp.reduce.add(i16 %sum, <vscale x 8 x i16> %y, <vscale x 8 x i1> %negative, i32 %vl)
  %from.next = getelementptr i16, ptr %from, i32 %vl
  %to.next = getelementptr i16, ptr %to, i32 %vl
  %rest = sub i32 %left, %vl
  %done = icmp eq i32 %rest, 0
  br i1 %done, label %exit, label %loop
exit:
  store i16 %total, ptr %block
  ret void
}

; Two PHIs that exchange their values, and must act at once.
define void @exchange(ptr %block, ptr %out) {
entry:
  %first = load i64, ptr %block
  %second = load i64, ptr %out
  br label %loop
loop:
  %a = phi i64 [ %first, %entry ], [ %b, %loop ]
  %b = phi i64 [ %second, %entry ], [ %a, %loop ]
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %slot = getelementptr i64, ptr %out, i64 %i
  store i64 %a, ptr %slot
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, 7
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

@scratch = internal global [4 x i64] zeroinitializer

; Constants from the pool, a global and a stack slot.
define void @constants(ptr %block, ptr %out) {
  %local = alloca i64
  %x = load <8 x i32>, ptr %block
  %y = mul <8 x i32> %x, <i32 1000, i32 -7, i32 99999, i32 4, i32 123456, i32 0, i32 77, i32 -100000>
  %f = sitofp <8 x i32> %y to <8 x double>
  %g = fmul <8 x double> %f, splat (double 0x3FB999999999999A)
  %h = call <8 x double> @llvm.floor(<8 x double> %g)
  store <8 x double> %h, ptr %out
  %n = load i64, ptr %block
  %third = getelementptr i64, ptr @scratch, i64 2
  store volatile i64 %n, ptr %third
  %again = load volatile i64, ptr %third
  %hashed = mul i64 %again, 7640891576956012809
  store volatile i64 %hashed, ptr %local
  %back = load volatile i64, ptr %local
  store i64 %back, ptr %block
  ret void
}

; Changes of element width that keep vl, a shuffle, and masks that become scalars.
define void @widths(ptr %block, ptr %out) {
  %x = load <12 x i8>, ptr %block
  %wide = sext <12 x i8> %x to <12 x i32>
  %squares = mul <12 x i32> %wide, %wide
  %mixed = shufflevector <12 x i32> %squares, <12 x i32> %wide, <4 x i32> <i32 11, i32 12, i32 3, i32 20>
  store <4 x i32> %mixed, ptr %out
  %large = icmp ugt <4 x i32> %mixed, splat (i32 1000)
  %bits = bitcast <4 x i1> %large to i4
  %byte = zext i4 %bits to i8
  store i8 %byte, ptr %block
  ret void
}

; More groups than there are registers, so that some are spilled.
define void @spills(ptr %block, ptr %out) {
  %p1 = getelementptr i8, ptr %block, i64 8
  %p2 = getelementptr i8, ptr %block, i64 400
  %p3 = getelementptr i8, ptr %block, i64 800
  %p4 = getelementptr i8, ptr %block, i64 1200
  %a = load volatile <vscale x 16 x i32>, ptr %block
  %b = load volatile <vscale x 16 x i32>, ptr %p1
  %c = load volatile <vscale x 16 x i32>, ptr %p2
  %d = load volatile <vscale x 16 x i32>, ptr %p3
  %e = load volatile <vscale x 16 x i32>, ptr %p4
  store volatile <vscale x 16 x i32> %a, ptr %p4
  store volatile <vscale x 16 x i32> %b, ptr %out
  store volatile <vscale x 16 x i32> %c, ptr %p3
  store volatile <vscale x 16 x i32> %d, ptr %block
  store volatile <vscale x 16 x i32> %e, ptr %p2
  ret void
}

; One use of each instruction in Zvbb and Zicond.
define void @bits(ptr %block, ptr %out) {
  %x = load <4 x i16>, ptr %block
  %y = load <4 x i16>, ptr %out
  %not = xor <4 x i16> %y, splat (i16 -1)
  %andn = and <4 x i16> %x, %not
  %brev = call <4 x i16> @llvm.bitreverse(<4 x i16> %x)
  %rev8 = call <4 x i16> @llvm.bswap(<4 x i16> %x)
  %clz = call <4 x i16> @llvm.ctlz(<4 x i16> %andn, i1 false)
  %ctz = call <4 x i16> @llvm.cttz(<4 x i16> %andn, i1 false)
  %cpop = call <4 x i16> @llvm.ctpop(<4 x i16> %x)
  %rol = call <4 x i16> @llvm.fshl(<4 x i16> %x, <4 x i16> %x, <4 x i16> %y)
  %ror = call <4 x i16> @llvm.fshr(<4 x i16> %x, <4 x i16> %x, <4 x i16> %y)
  %wide = zext <4 x i16> %x to <4 x i32>
  %wsll = shl <4 x i32> %wide, splat (i32 19)
  %a = load i64, ptr %block
  %b = load i64, ptr %out
  %less = icmp slt i64 %a, %b
  %chosen = select i1 %less, i64 %a, i64 0
  %other = select i1 %less, i64 0, i64 %b
  %to = getelementptr i8, ptr %out, i64 8
  %t1 = getelementptr i64, ptr %to, i64 1
  %t2 = getelementptr i64, ptr %to, i64 2
  %t3 = getelementptr i64, ptr %to, i64 3
  %t4 = getelementptr i64, ptr %to, i64 4
  %t5 = getelementptr i64, ptr %to, i64 5
  %t6 = getelementptr i64, ptr %to, i64 6
  %t7 = getelementptr i64, ptr %to, i64 7
  %t8 = getelementptr i64, ptr %to, i64 8
  store <4 x i16> %andn, ptr %to
  store <4 x i16> %brev, ptr %t1
  store <4 x i16> %rev8, ptr %t2
  store <4 x i16> %clz, ptr %t3
  store <4 x i16> %ctz, ptr %t4
  store <4 x i16> %cpop, ptr %t5
  store <4 x i16> %rol, ptr %t6
  store <4 x i16> %ror, ptr %t7
  store <4 x i32> %wsll, ptr %t8
  store i64 %chosen, ptr %block
  store i64 %other, ptr %out
  ret void
}
