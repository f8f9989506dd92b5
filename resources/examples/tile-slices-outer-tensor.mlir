// pipeline: builtin.module(one-shot-bufferize{bufferize-function-boundaries},canonicalize,cse,canonicalize)
// question: Why does a row-by-row update copy the whole grid and allocate in the loop?

func.func @scale_rows(%grid: tensor<12x20xf32>, %gain: tensor<20xf32>) -> tensor<12x20xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c12 = arith.constant 12 : index
  %all = scf.for %r = %c0 to %c12 step %c1 iter_args(%carried = %grid) -> tensor<12x20xf32> {
    %row = tensor.extract_slice %grid[%r, 0] [1, 20] [1, 1] : tensor<12x20xf32> to tensor<20xf32>
    %scaled = linalg.mul ins(%row, %gain : tensor<20xf32>, tensor<20xf32>) outs(%row : tensor<20xf32>) -> tensor<20xf32>
    %next = tensor.insert_slice %scaled into %carried[%r, 0] [1, 20] [1, 1] : tensor<20xf32> into tensor<12x20xf32>
    scf.yield %next : tensor<12x20xf32>
  }
  return %all : tensor<12x20xf32>
}
