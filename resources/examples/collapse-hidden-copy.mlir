// pipeline: builtin.module(one-shot-bufferize{bufferize-function-boundaries},canonicalize,cse,canonicalize)
// question: I read one element and the analysis says in place. Why is the whole image copied?

func.func @peek(%image: tensor<9x13xf32>, %i: index) -> f32 {
  %pixels = tensor.collapse_shape %image [[0, 1]] : tensor<9x13xf32> into tensor<117xf32>
  %value = tensor.extract %pixels[%i] : tensor<117xf32>
  return %value : f32
}
