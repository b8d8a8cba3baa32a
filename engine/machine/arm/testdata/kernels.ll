; Scalar loops for opt to vectorise.

define void @scale_and_limit(ptr noalias %to, ptr %from, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %source = getelementptr inbounds i16, ptr %from, i32 %i
  %x = load i16, ptr %source
  %scaled = mul i16 %x, 3
  %large = icmp sgt i16 %x, 100
  %y = select i1 %large, i16 %x, i16 %scaled
  %place = getelementptr inbounds i16, ptr %to, i32 %i
  store i16 %y, ptr %place
  %next = add nuw nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define i64 @signed_energy(ptr %from, i32 %n, i32 %k) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i64 [ 0, %entry ], [ %total, %loop ]
  %source = getelementptr inbounds i32, ptr %from, i32 %i
  %x = load i32, ptr %source
  %wide = sext i32 %x to i64
  %square = mul i64 %wide, %wide
  %total = add i64 %sum, %square
  %next = add nuw nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %negated = sub i64 0, %total
  %keep = icmp sgt i32 %k, 3
  %result = select i1 %keep, i64 %total, i64 %negated
  ret i64 %result
}

define void @add_pairs(ptr noalias %to, ptr %from, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %even = getelementptr inbounds [2 x i8], ptr %from, i32 %i, i32 0
  %odd = getelementptr inbounds [2 x i8], ptr %from, i32 %i, i32 1
  %a = load i8, ptr %even
  %b = load i8, ptr %odd
  %sum = add i8 %a, %b
  %place = getelementptr inbounds i8, ptr %to, i32 %i
  store i8 %sum, ptr %place
  %next = add nuw nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
