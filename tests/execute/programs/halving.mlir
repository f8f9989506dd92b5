// Dynamic shapes, and a loop on the host whose end depends on what the kernels compute.
func.func @halve(%start: tensor<?xf32>, %limit: f32) -> (tensor<?xf32>, i32) {
  %c0 = arith.constant 0 : index
  %none = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %half = arith.constant 0.5 : f32
  %end:2 = scf.while (%values = %start, %rounds = %none) : (tensor<?xf32>, i32) -> (tensor<?xf32>, i32) {
    %first = tensor.extract %values[%c0] : tensor<?xf32>
    %above = arith.cmpf ogt, %first, %limit : f32
    scf.condition(%above) %values, %rounds : tensor<?xf32>, i32
  } do {
  ^bb0(%values: tensor<?xf32>, %rounds: i32):
    %halved = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%values : tensor<?xf32>) {
    ^bb0(%value: f32):
      %less = arith.mulf %value, %half : f32
      linalg.yield %less : f32
    } -> tensor<?xf32>
    %next = arith.addi %rounds, %one : i32
    scf.yield %halved, %next : tensor<?xf32>, i32
  }
  %marked = tensor.insert %limit into %end#0[%c0] : tensor<?xf32>
  return %marked, %end#1 : tensor<?xf32>, i32
}
