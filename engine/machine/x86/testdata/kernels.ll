; Each kernel gets a block of 2048 random bytes, and may use all but the first 512.

; A loop with a masked last round, which merges and zeroes.
define void @masked_tail(ptr %block) {
entry:
  %from = getelementptr i8, ptr %block, i64 512
  %to = getelementptr i8, ptr %block, i64 1024
  %byte = load i8, ptr %from
  %low = and i8 %byte, 63
  %count = zext i8 %low to i32
  %one = insertelement <16 x i32> poison, i32 %count, i32 0
  %counts = shufflevector <16 x i32> %one, <16 x i32> poison, <16 x i32> zeroinitializer
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %lanes = phi <16 x i32> [ <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>, %entry ], [ %lanes.next, %loop ]
  %sum = phi <16 x i32> [ zeroinitializer, %entry ], [ %total, %loop ]
  %mask = icmp ult <16 x i32> %lanes, %counts
  %p = getelementptr i32, ptr %from, i32 %i
  %q = getelementptr i32, ptr %to, i32 %i
  %x = call <16 x i32> @llvm.masked.load(ptr %p, i32 4, <16 x i1> %mask, <16 x i32> zeroinitializer)
  %y = call <16 x i32> @llvm.abs(<16 x i32> %x, i1 false)
  call void @llvm.masked.store(<16 x i32> %y, ptr %q, i32 4, <16 x i1> %mask)
  %added = add <16 x i32> %sum, %y
  %total = select <16 x i1> %mask, <16 x i32> %added, <16 x i32> %sum
  %lanes.next = add <16 x i32> %lanes, splat (i32 16)
  %next = add i32 %i, 16
  %more = icmp ult i32 %next, %count
  br i1 %more, label %loop, label %exit
exit:
  %all = call i32 @llvm.vector.reduce.add(<16 x i32> %total)
  store i32 %all, ptr %from
  ret void
}

; Bytes that are widened, multiplied, clamped and narrowed again.
define void @widths(ptr %block) {
  %p = getelementptr i8, ptr %block, i64 512
  %q = getelementptr i8, ptr %block, i64 1024
  %x = load <32 x i8>, ptr %p, align 1
  %y = load <32 x i8>, ptr %q, align 1
  %a = zext <32 x i8> %x to <32 x i16>
  %b = sext <32 x i8> %y to <32 x i16>
  %product = mul <32 x i16> %a, %b
  %scaled = ashr <32 x i16> %product, splat (i16 5)
  %floor = call <32 x i16> @llvm.smax(<32 x i16> %scaled, <32 x i16> zeroinitializer)
  %clamped = call <32 x i16> @llvm.smin(<32 x i16> %floor, <32 x i16> splat (i16 255))
  %narrow = trunc <32 x i16> %clamped to <32 x i8>
  store <32 x i8> %narrow, ptr %p, align 1
  %mixed = shufflevector <32 x i16> %a, <32 x i16> %b, <16 x i32> <i32 63, i32 0, i32 17, i32 40, i32 5, i32 5, i32 33, i32 31, i32 2, i32 60, i32 9, i32 48, i32 21, i32 1, i32 39, i32 12>
  store <16 x i16> %mixed, ptr %q, align 1
  ret void
}

; A gather, conversions, arithmetic on floats and a scatter.
define void @floats(ptr %block) {
  %p = getelementptr i8, ptr %block, i64 512
  %q = getelementptr i8, ptr %block, i64 1024
  %bytes = load <8 x i8>, ptr %p, align 1
  %indices = zext <8 x i8> %bytes to <8 x i32>
  %places = getelementptr i32, ptr %q, <8 x i32> %indices
  %mask = icmp sgt <8 x i8> %bytes, splat (i8 -90)
  %n = call <8 x i32> @llvm.masked.gather(<8 x ptr> %places, i32 4, <8 x i1> %mask, <8 x i32> %indices)
  %f = sitofp <8 x i32> %n to <8 x float>
  %g = fmul <8 x float> %f, splat (float 0x3F50624DE0000000)
  %wide = fpext <8 x float> %g to <8 x double>
  %h = fdiv <8 x double> %wide, splat (double 7.0)
  %small = fcmp olt <8 x double> %h, splat (double 1000.0)
  %chosen = select <8 x i1> %small, <8 x double> %wide, <8 x double> %h
  %back = fptosi <8 x double> %chosen to <8 x i32>
  call void @llvm.masked.scatter(<8 x i32> %back, <8 x ptr> %places, i32 4, <8 x i1> %mask)
  ret void
}

; General registers of each width, flags, a stack slot and a division.
define void @scalars(ptr %block) {
  %local = alloca i128
  %p = getelementptr i8, ptr %block, i64 512
  %q = getelementptr i8, ptr %block, i64 1024
  %r = getelementptr i8, ptr %block, i64 1536
  %a = load i128, ptr %p
  %b = load i128, ptr %q
  %product = mul i128 %a, %b
  %sum = add i128 %product, %a
  store volatile i128 %sum, ptr %local
  %again = load volatile i128, ptr %local
  %shifted = lshr i128 %again, 13
  store i128 %shifted, ptr %p
  %x = trunc i128 %a to i32
  %y = trunc i128 %b to i8
  %z = mul i8 %y, 5
  %odd = or i8 %z, 1
  %divisor = zext i8 %odd to i32
  %quotient = sdiv i32 %x, %divisor
  %less = icmp slt i32 %quotient, 1000
  %kept = select i1 %less, i32 %quotient, i32 %x
  %wide = zext i32 %kept to i64
  store i64 %wide, ptr %q
  %f = sitofp i32 %kept to double
  %positive = fcmp ogt double %f, 0.5
  %flag = zext i1 %positive to i16
  store i16 %flag, ptr %r
  ret void
}
