// preset: iree-cpu
// question: I write one row of a global cache and return another. Why is the cache copied twice per call?

util.global private mutable @keys = dense<0.0> : tensor<128x32xf32>
func.func @append(%key: tensor<1x32xf32>, %step: index) -> tensor<1x32xf32> {
  %cache = util.global.load @keys : tensor<128x32xf32>
  %updated = tensor.insert_slice %key into %cache[%step, 0] [1, 32] [1, 1] : tensor<1x32xf32> into tensor<128x32xf32>
  util.global.store %updated, @keys : tensor<128x32xf32>
  %oldest = tensor.extract_slice %updated[0, 0] [1, 32] [1, 1] : tensor<128x32xf32> to tensor<1x32xf32>
  return %oldest : tensor<1x32xf32>
}
