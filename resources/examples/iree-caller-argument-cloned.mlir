// preset: iree-cpu
// question: Nothing reads %canvas after I write 16 elements into it. Why is all of it copied?

func.func @stamp(%canvas: tensor<1024xf32>, %mark: tensor<16xf32>) -> tensor<1024xf32> {
  %under = tensor.extract_slice %canvas[0] [16] [1] : tensor<1024xf32> to tensor<16xf32>
  %blend = arith.addf %under, %mark : tensor<16xf32>
  %stamped = tensor.insert_slice %blend into %canvas[64] [16] [1] : tensor<16xf32> into tensor<1024xf32>
  return %stamped : tensor<1024xf32>
}
