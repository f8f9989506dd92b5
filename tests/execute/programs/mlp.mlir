// Two dense layers and a softmax.
#all = affine_map<(b, n) -> (b, n)>
#row = affine_map<(b, n) -> (b)>
#column = affine_map<(b, n) -> (n)>
func.func @mlp(%x: tensor<8x96xf32>, %w1: tensor<96x384xf32>, %b1: tensor<384xf32>, %w2: tensor<384x10xf32>) -> tensor<8x10xf32> {
  %zero = arith.constant 0.0 : f32
  %wide = tensor.empty() : tensor<8x384xf32>
  %cleared = linalg.fill ins(%zero : f32) outs(%wide : tensor<8x384xf32>) -> tensor<8x384xf32>
  %product = linalg.matmul ins(%x, %w1 : tensor<8x96xf32>, tensor<96x384xf32>) outs(%cleared : tensor<8x384xf32>) -> tensor<8x384xf32>
  %hidden = linalg.generic {indexing_maps = [#all, #column, #all], iterator_types = ["parallel", "parallel"]} ins(%product, %b1 : tensor<8x384xf32>, tensor<384xf32>) outs(%wide : tensor<8x384xf32>) {
  ^bb0(%p: f32, %b: f32, %out: f32):
    %gain = arith.constant 20.0 : f32
    %scaled = arith.mulf %p, %gain : f32
    %biased = arith.addf %scaled, %b : f32
    %bent = math.tanh %biased : f32
    linalg.yield %bent : f32
  } -> tensor<8x384xf32>
  %narrow = tensor.empty() : tensor<8x10xf32>
  %blank = linalg.fill ins(%zero : f32) outs(%narrow : tensor<8x10xf32>) -> tensor<8x10xf32>
  %logits = linalg.matmul ins(%hidden, %w2 : tensor<8x384xf32>, tensor<384x10xf32>) outs(%blank : tensor<8x10xf32>) -> tensor<8x10xf32>
  %powers = linalg.exp ins(%logits : tensor<8x10xf32>) outs(%narrow : tensor<8x10xf32>) -> tensor<8x10xf32>
  %rows = tensor.empty() : tensor<8xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%rows : tensor<8xf32>) -> tensor<8xf32>
  %sums = linalg.reduce { arith.addf } ins(%powers : tensor<8x10xf32>) outs(%zeros : tensor<8xf32>) dimensions = [1]
  %shares = linalg.generic {indexing_maps = [#all, #row, #all], iterator_types = ["parallel", "parallel"]} ins(%powers, %sums : tensor<8x10xf32>, tensor<8xf32>) outs(%narrow : tensor<8x10xf32>) {
  ^bb0(%power: f32, %sum: f32, %out: f32):
    %share = arith.divf %power, %sum : f32
    linalg.yield %share : f32
  } -> tensor<8x10xf32>
  return %shares : tensor<8x10xf32>
}
