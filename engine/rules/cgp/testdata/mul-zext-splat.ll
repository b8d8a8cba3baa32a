; RUN: opt -mtriple=riscv64 -passes=riscv-codegenprepare -S %s
; with next

define <4 x i32> @masked(<4 x i16> %samples, i32 %raw) #0 {
entry:
  %gain = and i32 %raw, 7
  %first = insertelement <4 x i32> poison, i32 %gain, i64 0
  %gains = shufflevector <4 x i32> %first, <4 x i32> poison, <4 x i32> zeroinitializer
  br label %body
body:
  %wide = zext <4 x i16> %samples to <4 x i32>
  %louder = mul nuw <4 x i32> %gains, %wide ; want cgp.mul-zext-splat applied
  ret <4 x i32> %louder
}

define <4 x i64> @shifted(<4 x i32> %samples, i64 %raw) #0 {
entry:
  %gain = lshr i64 %raw, 32
  %first = insertelement <4 x i64> poison, i64 %gain, i64 0
  %gains = shufflevector <4 x i64> %first, <4 x i64> poison, <4 x i32> zeroinitializer
  br label %body
body:
  %wide = zext <4 x i32> %samples to <4 x i64>
  %louder = mul nuw <4 x i64> %gains, %wide ; want cgp.mul-zext-splat applied
  ret <4 x i64> %louder
}

define <4 x i32> @no_vectors(<4 x i16> %samples, i32 %raw) #1 {
entry:
  %gain = and i32 %raw, 7
  %first = insertelement <4 x i32> poison, i32 %gain, i64 0
  %gains = shufflevector <4 x i32> %first, <4 x i32> poison, <4 x i32> zeroinitializer
  br label %body
body:
  %wide = zext <4 x i16> %samples to <4 x i32>
  %louder = mul nuw <4 x i32> %gains, %wide ; want cgp.mul-zext-splat rejected has-vector
  ret <4 x i32> %louder
}

define <4 x i32> @splats_sink(<4 x i16> %samples, i32 %raw) #2 {
entry:
  %gain = and i32 %raw, 7
  %first = insertelement <4 x i32> poison, i32 %gain, i64 0
  %gains = shufflevector <4 x i32> %first, <4 x i32> poison, <4 x i32> zeroinitializer
  br label %body
body:
  %wide = zext <4 x i16> %samples to <4 x i32>
  %louder = mul nuw <4 x i32> %gains, %wide ; want cgp.mul-zext-splat rejected splats-not-sunk
  ret <4 x i32> %louder
}

define <4 x i32> @signed(<4 x i16> %samples, i32 %raw) #0 {
entry:
  %gain = and i32 %raw, 7
  %first = insertelement <4 x i32> poison, i32 %gain, i64 0
  %gains = shufflevector <4 x i32> %first, <4 x i32> poison, <4 x i32> zeroinitializer
  br label %body
body:
  %wide = sext <4 x i16> %samples to <4 x i32>
  %louder = mul nuw <4 x i32> %gains, %wide ; want cgp.mul-zext-splat rejected operand-zext "a sext"
  ret <4 x i32> %louder
}

define <4 x i32> @other_lane(<4 x i16> %samples, i32 %raw) #0 {
entry:
  %gain = and i32 %raw, 7
  %first = insertelement <4 x i32> poison, i32 %gain, i64 1
  %gains = shufflevector <4 x i32> %first, <4 x i32> poison, <4 x i32> zeroinitializer
  br label %body
body:
  %wide = zext <4 x i16> %samples to <4 x i32>
  %louder = mul nuw <4 x i32> %gains, %wide ; want cgp.mul-zext-splat rejected other-is-splat
  ret <4 x i32> %louder
}

define <4 x i32> @shared(<4 x i16> %samples, i32 %raw) #0 {
entry:
  %gain = and i32 %raw, 7
  %first = insertelement <4 x i32> poison, i32 %gain, i64 0
  %gains = shufflevector <4 x i32> %first, <4 x i32> poison, <4 x i32> zeroinitializer
  br label %body
body:
  %wide = zext <4 x i16> %samples to <4 x i32>
  %louder = mul nuw <4 x i32> %gains, %wide ; want cgp.mul-zext-splat rejected splat-one-use "%again"
  %again = add <4 x i32> %gains, %louder
  ret <4 x i32> %louder
}

define <4 x i32> @extended_early(<4 x i16> %samples, i32 %raw) #0 {
entry:
  %gain = and i32 %raw, 7
  %first = insertelement <4 x i32> poison, i32 %gain, i64 0
  %gains = shufflevector <4 x i32> %first, <4 x i32> poison, <4 x i32> zeroinitializer
  %wide = zext <4 x i16> %samples to <4 x i32>
  br label %body
body:
  %louder = mul nuw <4 x i32> %gains, %wide ; want cgp.mul-zext-splat rejected zext-same-block
  ret <4 x i32> %louder
}

define <4 x i32> @quadrupled(<4 x i8> %samples, i32 %raw) #0 {
entry:
  %gain = and i32 %raw, 7
  %first = insertelement <4 x i32> poison, i32 %gain, i64 0
  %gains = shufflevector <4 x i32> %first, <4 x i32> poison, <4 x i32> zeroinitializer
  br label %body
body:
  %wide = zext <4 x i8> %samples to <4 x i32>
  %louder = mul nuw <4 x i32> %gains, %wide ; want cgp.mul-zext-splat rejected width-doubles
  ret <4 x i32> %louder
}

define <4 x i8> @nibbles(<4 x i4> %samples, i8 %raw) #0 {
entry:
  %gain = and i8 %raw, 7
  %first = insertelement <4 x i8> poison, i8 %gain, i64 0
  %gains = shufflevector <4 x i8> %first, <4 x i8> poison, <4 x i32> zeroinitializer
  br label %body
body:
  %wide = zext <4 x i4> %samples to <4 x i8>
  %louder = mul nuw <4 x i8> %gains, %wide ; want cgp.mul-zext-splat rejected element-legal
  ret <4 x i8> %louder
}

define <4 x i64> @embedded(<4 x i32> %samples, i64 %raw) #3 {
entry:
  %gain = and i64 %raw, 7
  %first = insertelement <4 x i64> poison, i64 %gain, i64 0
  %gains = shufflevector <4 x i64> %first, <4 x i64> poison, <4 x i32> zeroinitializer
  br label %body
body:
  %wide = zext <4 x i32> %samples to <4 x i64>
  %louder = mul nuw <4 x i64> %gains, %wide ; want cgp.mul-zext-splat rejected has-vector-i64
  ret <4 x i64> %louder
}

define <4 x i32> @splat_beside(<4 x i16> %samples, i32 %raw) #0 {
entry:
  %gain = and i32 %raw, 7
  br label %body
body:
  %first = insertelement <4 x i32> poison, i32 %gain, i64 0
  %gains = shufflevector <4 x i32> %first, <4 x i32> poison, <4 x i32> zeroinitializer
  %wide = zext <4 x i16> %samples to <4 x i32>
  %louder = mul nuw <4 x i32> %gains, %wide ; want cgp.mul-zext-splat rejected splat-other-block
  ret <4 x i32> %louder
}

define <4 x i32> @one_bit_too_many(<4 x i16> %samples, i32 %raw) #0 {
entry:
  %gain = lshr i32 %raw, 15
  %first = insertelement <4 x i32> poison, i32 %gain, i64 0
  %gains = shufflevector <4 x i32> %first, <4 x i32> poison, <4 x i32> zeroinitializer
  br label %body
body:
  %wide = zext <4 x i16> %samples to <4 x i32>
  %louder = mul nuw <4 x i32> %gains, %wide ; want cgp.mul-zext-splat rejected scalar-fits-narrow "17 bits"
  ret <4 x i32> %louder
}

attributes #0 = { "target-features"="+v,+no-sink-splat-operands" }
attributes #1 = { "target-features"="+m,+no-sink-splat-operands" }
attributes #2 = { "target-features"="+v" }
attributes #3 = { "target-features"="+zve32x,+no-sink-splat-operands" }
