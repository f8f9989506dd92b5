// What the processes that compile and run a program are asked, and what they answer.
#pragma once

#include "core/model/Run.h"
#include "core/runtime/MemoryFile.h"
#include "core/runtime/Strided.h"

#include <map>

namespace bufscope {

/// An argument or a result.
struct Parameter {
  enum class Kind : std::uint8_t { Scalar, Ranked, Unranked };
  Kind kind = Kind::Scalar;
  ArrayType type;
  Strided layout;
  bool isTensor = false;
  void serialize(auto &archive) { archive(kind, type, layout, isTensor); }
};

struct Signature {
  std::string name;
  bool isPublic = false;
  bool isCalled = false;
  /// It is in the LLVM dialect, whose types no longer tell of shapes.
  bool isLowered = false;
  /// Why it cannot be called from outside, if so.
  std::string obstacle;
  std::vector<Parameter> arguments;
  std::vector<Parameter> results;
  void serialize(auto &archive) {
    archive(name, isPublic, isCalled, isLowered, obstacle, arguments, results);
  }
};

/// A buffer that the running program shows to the tracer, and why.
struct Watch {
  enum class Role : std::uint8_t {
    Allocated,
    OnStack,
    Read,
    Written,
    MayBeWritten,
    Copied,
    Restricted,
    Computed
  };
  Role role = Role::Read;
  OpId op;
  std::int64_t elementBytes = 0;
  Strided layout;
  /// For `Computed`, what names the value in every state; for `Restricted`, the function.
  std::uint64_t key = 0;
  Element element = Element::F32;
  void serialize(auto &archive) { archive(role, op, elementBytes, layout, key, element); }
};

/// A global's first content: `data`, repeated until it fills `bytes`.
struct Global {
  std::string data;
  std::int64_t bytes = 0;
  bool isConstant = false;
  void serialize(auto &archive) { archive(data, bytes, isConstant); }
};

/// What goes with the machine code of a program.
struct Program {
  Signature entry;
  /// Without watches, allocations are counted as `malloc` sees them.
  bool isWatched = false;
  std::vector<Watch> watches;
  std::vector<Global> globals;
  void serialize(auto &archive) { archive(entry, isWatched, watches, globals); }
};

/// An array in a file that several processes map.
struct Stored {
  ArrayType type;
  std::int64_t offset = 0;
  void serialize(auto &archive) { archive(type, offset); }
};

/// The inputs of a call, and what to do with the values computed on the way.
struct Call {
  enum class Values : std::uint8_t { Ignore, Record, Compare };
  std::string inputFile;
  std::vector<Stored> inputs;
  /// The arguments from here on are out-parameters that a pass added.
  std::size_t firstOutParameter = 0;
  Values values = Values::Ignore;
  std::string valueFile;
  std::map<std::uint64_t, Stored> recorded;
  Tolerance tolerance;
  std::int64_t heapLimit = 0;
  void serialize(auto &archive) {
    archive(inputFile, inputs, firstOutParameter, values, valueFile, recorded, tolerance,
            heapLimit);
  }
};

/// How the tensors that a state still has become buffers.
enum class Finish : std::uint8_t {
  OneShot,
  /// Every write gets its own buffer.
  Reference,
  /// With no analysis, for IR into which one has already put its copies.
  InPlace
};

enum class Tracing : std::uint8_t { Off, Buffers, EveryAccess };

struct Job {
  enum class Task : std::uint8_t { Describe, RunOnCpu, CompileForCuda, PrepareForIree };
  Task task = Task::Describe;
  /// As text, or else in a file of bytecode, which weights pass through without being copied.
  std::string ir;
  std::string bytecodePath;
  MemoryFile bytecode;
  Signature entry;
  Finish finish = Finish::OneShot;
  Tracing tracing = Tracing::Buffers;
  /// For each op, the op of the input that it descends from.
  Table<OpId, OpId> origins;
  bool keepsLoweredText = false;
  Call call;
  void serialize(auto &archive) {
    archive(task, ir, bytecodePath, entry, finish, tracing, origins, keepsLoweredText, call);
  }
};

struct Fault {
  enum class Kind : std::uint8_t {
    Leak,
    OverwrittenInput,
    DoubleFree,
    InvalidFree,
    UseAfterFree,
    OutOfBounds,
    IndexOutOfBounds,
    StackOverflow,
    RestrictOverlap,
    ConstantWritten,
    OutOfMemory,
    Crash
  };
  Kind kind = Kind::Crash;
  OpId op;
  /// The op that made the buffer, or the other `restrict` op.
  OpId origin;
  OpId freedBy;
  int argument = -1;
  /// The bytes concerned or the index used, and the size or limit that they are measured against.
  std::int64_t amount = 0;
  std::int64_t limit = 0;
  std::int64_t count = 1;
  std::string detail;
  void serialize(auto &archive) {
    archive(kind, op, origin, freedBy, argument, amount, limit, count, detail);
  }
};

struct BufferEvent {
  enum class Kind : std::uint8_t { Alloc, Alloca, Copy, Free };
  Kind kind = Kind::Alloc;
  OpId op;
  std::int64_t bytes = 0;
  /// On the heap, just after it.
  std::int64_t liveBytes = 0;
  void serialize(auto &archive) { archive(kind, op, bytes, liveBytes); }
};

/// All events of one kind at one op.
struct EventTotal {
  BufferEvent::Kind kind = BufferEvent::Kind::Alloc;
  OpId op;
  std::int64_t count = 0;
  std::int64_t bytes = 0;
  /// On the heap, just after any of them.
  std::int64_t mostLiveBytes = 0;
  void serialize(auto &archive) { archive(kind, op, count, bytes, mostLiveBytes); }
};

struct Trace {
  static constexpr std::size_t mostEvents = 200'000;
  /// The first `mostEvents`. The totals and peaks cover all.
  std::vector<BufferEvent> events;
  /// In the order of their first events.
  std::vector<EventTotal> totals;
  std::int64_t peakBytes = 0;
  std::int64_t stackBytes = 0;
  void serialize(auto &archive) { archive(events, totals, peakBytes, stackBytes); }
};

/// A value on the way that is not as recorded.
struct WrongValue {
  OpId op;
  Difference difference;
  void serialize(auto &archive) { archive(op, difference); }
};

/// One pass that bufscope added.
struct LoweringStep {
  std::string pass;
  double seconds = 0;
  /// The IR after it, if asked for and changed.
  std::string text;
  void serialize(auto &archive) { archive(pass, seconds, text); }
};

struct Kernel {
  std::string name;
  std::string ptx;
  void serialize(auto &archive) { archive(name, ptx); }
};

/// All launches of one kernel for one op with one grid.
struct Launch {
  std::string kernel;
  OpId op;
  std::int64_t blocks = 0;
  std::int64_t threads = 0;
  std::int64_t count = 0;
  void serialize(auto &archive) { archive(kernel, op, blocks, threads, count); }
};

struct Outcome {
  Status status = Status::Ok;
  /// Why it could not be compiled or started, and at which op.
  std::string error;
  OpId errorOp;
  std::vector<Signature> functions;
  std::vector<LoweringStep> lowering;

  /// For CUDA: the host's side as a shared object, with the kernels inside it. For IREE: the IR.
  std::string code;
  Program program;
  std::vector<Kernel> kernels;

  std::string device;
  bool hasReturned = false;
  double seconds = 0;
  std::vector<Array> results;
  /// The arguments that the call changed, by position.
  std::map<int, Array> changed;
  std::string printed;
  Trace trace;
  std::vector<Fault> faults;
  std::vector<Launch> launches;
  /// With no GPU, launches are known only until the host reads what a kernel has computed.
  bool planEndsEarly = false;
  std::map<std::uint64_t, Stored> recorded;
  std::int64_t comparedValues = 0;
  /// The first, in the order computed.
  std::optional<WrongValue> wrongValue;

  void serialize(auto &archive) {
    archive(status, error, errorOp, functions, lowering, code, program, kernels, device,
            hasReturned, seconds, results, changed, printed, trace, faults, launches, planEndsEarly,
            recorded, comparedValues, wrongValue);
  }
};

/// All that the GPU runner needs, on this machine or another.
struct Bundle {
  std::string code;
  Program program;
  Call call;
  /// For another machine: the content of the call's files, and the results to expect.
  std::string inputBytes;
  std::string valueBytes;
  std::optional<std::vector<Array>> expected;
  void serialize(auto &archive) { archive(code, program, call, inputBytes, valueBytes, expected); }
};

/// The fixed id of a fault in JSON.
std::string_view faultId(Fault::Kind kind);
/// A leak or an overwritten input can be intended; the others never are.
inline bool isError(const Fault &fault) { return fault.kind > Fault::Kind::OverwrittenInput; }

/// Defined for `Job`, `Outcome` and `Bundle`.
template <class Message> std::string pack(const Message &message);
template <class Message> std::optional<Message> unpack(std::string_view bytes);

} // namespace bufscope
