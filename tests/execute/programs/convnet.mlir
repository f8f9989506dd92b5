// A padded convolution, a ReLU, a pooling and a dense layer.
func.func @convnet(%image: tensor<1x16x16x8xf32>, %filter: tensor<3x3x8x16xf32>, %weights: tensor<1024x10xf32>) -> tensor<1x10xf32> {
  %zero = arith.constant 0.0 : f32
  %padded = tensor.pad %image low[0, 1, 1, 0] high[0, 1, 1, 0] {
  ^bb0(%n: index, %h: index, %w: index, %c: index):
    tensor.yield %zero : f32
  } : tensor<1x16x16x8xf32> to tensor<1x18x18x8xf32>
  %maps = tensor.empty() : tensor<1x16x16x16xf32>
  %cleared = linalg.fill ins(%zero : f32) outs(%maps : tensor<1x16x16x16xf32>) -> tensor<1x16x16x16xf32>
  %features = linalg.conv_2d_nhwc_hwcf ins(%padded, %filter : tensor<1x18x18x8xf32>, tensor<3x3x8x16xf32>) outs(%cleared : tensor<1x16x16x16xf32>) -> tensor<1x16x16x16xf32>
  %active = linalg.max ins(%features, %cleared : tensor<1x16x16x16xf32>, tensor<1x16x16x16xf32>) outs(%maps : tensor<1x16x16x16xf32>) -> tensor<1x16x16x16xf32>
  %window = tensor.empty() : tensor<2x2xf32>
  %small = tensor.empty() : tensor<1x8x8x16xf32>
  %floor = linalg.fill ins(%zero : f32) outs(%small : tensor<1x8x8x16xf32>) -> tensor<1x8x8x16xf32>
  %pooled = linalg.pooling_nhwc_max {strides = dense<2> : tensor<2xi64>, dilations = dense<1> : tensor<2xi64>} ins(%active, %window : tensor<1x16x16x16xf32>, tensor<2x2xf32>) outs(%floor : tensor<1x8x8x16xf32>) -> tensor<1x8x8x16xf32>
  %flat = tensor.collapse_shape %pooled [[0], [1, 2, 3]] : tensor<1x8x8x16xf32> into tensor<1x1024xf32>
  %classes = tensor.empty() : tensor<1x10xf32>
  %blank = linalg.fill ins(%zero : f32) outs(%classes : tensor<1x10xf32>) -> tensor<1x10xf32>
  %scores = linalg.matmul ins(%flat, %weights : tensor<1x1024xf32>, tensor<1024x10xf32>) outs(%blank : tensor<1x10xf32>) -> tensor<1x10xf32>
  return %scores : tensor<1x10xf32>
}
