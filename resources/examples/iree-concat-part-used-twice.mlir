// preset: iree-cpu
// question: Why is one part of my concat copied and the other not?

func.func @join(%left: tensor<256xf32>, %right: tensor<512xf32>) -> (tensor<768xf32>, tensor<256xf32>) {
  %squares = arith.mulf %left, %left : tensor<256xf32>
  %doubles = arith.addf %right, %right : tensor<512xf32>
  %joined = tensor.concat dim(0) %squares, %doubles : (tensor<256xf32>, tensor<512xf32>) -> tensor<768xf32>
  return %joined, %squares : tensor<768xf32>, tensor<256xf32>
}
