// Calls a compiled program once, in a process that ends with the call.
#pragma once

#include "core/runtime/Tracer.h"

namespace bufscope {

/// The function that every compiled program has. It takes the arguments of the entry, as the LLVM
/// dialect spreads them out, one to a slot, and stores the results as a C struct.
using EntryPoint = void (*)(const void *slots, void *results);
inline constexpr std::string_view entryPointName = "bufscopeEntry";
inline constexpr std::size_t slotBytes = 16;

/// Hands the outcome on, and gives the process's exit status.
using Deliver = std::function<int(Outcome &)>;

/// Completes `outcome`, delivers it and ends the process, also if the program crashes.
[[noreturn]] void invoke(EntryPoint entry, const Program &program, const Call &call, Device &device,
                         Outcome &outcome, const Deliver &deliver);

/// What the functions that compiled code calls are working for.
struct Running {
  const Program &program;
  const Call &call;
  Device &device;
  Outcome &outcome;
  Tracer tracer;
  std::vector<Address> globals;
  std::function<void(const Watch &, Address, const Strided &)> onValue;
};

/// Compiled code and signal handlers have no other way to it. Null before the call.
Running *running();

} // namespace bufscope
