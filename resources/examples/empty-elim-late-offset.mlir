// pipeline: builtin.module(eliminate-empty-tensors,one-shot-bufferize{bufferize-function-boundaries},canonicalize,cse,canonicalize)
// question: Why was this tensor.empty not replaced by a slice of the destination?

func.func @log_entry(%journal: tensor<20x12xf32>, %ink: f32, %cursor: memref<index>) -> tensor<20x12xf32> {
  %scratch = tensor.empty() : tensor<2x12xf32>
  %entry = linalg.fill ins(%ink : f32) outs(%scratch : tensor<2x12xf32>) -> tensor<2x12xf32>
  %row = memref.load %cursor[] : memref<index>
  %done = tensor.insert_slice %entry into %journal[%row, 0] [2, 12] [1, 1] : tensor<2x12xf32> into tensor<20x12xf32>
  return %done : tensor<20x12xf32>
}
