// pipeline: builtin.module(one-shot-bufferize{bufferize-function-boundaries},canonicalize,cse,canonicalize)
// question: The halves do not overlap. Why is there a conflict?

func.func @fold_halves(%wave: tensor<44xf32>) -> tensor<44xf32> {
  %low = tensor.extract_slice %wave[0] [22] [1] : tensor<44xf32> to tensor<22xf32>
  %high = tensor.extract_slice %wave[22] [22] [1] : tensor<44xf32> to tensor<22xf32>
  %mixed = linalg.add ins(%low, %high : tensor<22xf32>, tensor<22xf32>) outs(%low : tensor<22xf32>) -> tensor<22xf32>
  %done = tensor.insert_slice %mixed into %wave[0] [22] [1] : tensor<22xf32> into tensor<44xf32>
  return %done : tensor<44xf32>
}
