// Why a buffer, a copy or a failure is there: the facts, which `explain` puts into sentences.
#pragma once

#include "core/model/Allocation.h"
#include "core/model/Analysis.h"
#include "core/model/Listing.h"
#include "core/model/Seldom.h"

#include <map>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace bufscope {

/// An earlier pass without which a conflict could not have arisen.
struct Blame {
  enum class Change : std::uint8_t { Merged, MadeWrite, MadeRead, Connected, Moved };
  struct Merge {
    Ref gone;
    Ref kept;
    void serialize(auto &archive) { archive(gone, kept); }
  };
  StepId step;
  Change change = Change::Connected;
  std::vector<Merge> merges;
  /// The op that the pass made or moved, and the op that it made it from.
  Ref op;
  Ref from;
  /// Set if `from` loaded from this buffer after a store to it, which the new read does not see.
  Ref staleBuffer;

  void serialize(auto &archive) { archive(step, change, merges, op, from, staleBuffer); }
};

/// Two slices that would have to be the same, and the first thing in which they differ.
struct Mismatch {
  Ref extract;
  Ref insert;
  /// "tensor", "offset", "size" or "stride".
  std::string what;
  /// Each side is a value, or else a constant.
  Ref extractValue;
  Ref insertValue;
  std::int64_t extractConstant = 0;
  std::int64_t insertConstant = 0;

  void serialize(auto &archive) {
    archive(extract, insert, what, extractValue, insertValue, extractConstant, insertConstant);
  }
};

enum class ReadOnlyKind : std::uint8_t {
  Constant,
  MarkedArgument,
  /// Without `bufferize-function-boundaries`, no argument is writable.
  UnbufferizedBoundary,
  ToTensor,
  /// It is loaded from a binding of an IREE dispatch.
  Binding,
  UnknownOp,
  Other
};

/// An operand that the analysis kept out of place, or a conflict that it could not avoid.
struct OutOfPlace {
  StepId step;
  DecisionId decision;
  Verdict verdict = Verdict::Unexplained;
  Ref op;
  Ref operand;
  bool needsCopy = false;

  Ref definition;
  Ref write;
  Ref written;
  /// The op that really reads, and the value through which it does.
  Ref read;
  Ref readValue;
  Ref readOnly;
  ReadOnlyKind readOnlyKind = ReadOnlyKind::Other;

  /// The loop or parallel op that makes it a conflict.
  Ref region;
  /// If `op` is a loop and `operand` an initial value: the loop's argument for it.
  Ref loopArgument;
  bool readsInsideLoop = false;
  /// A function with no body, which `write` calls and is assumed to write.
  Ref externalCallee;
  /// The written and the read slice, if they are proved not to overlap.
  std::vector<Ref> disjoint;
  Seldom<Mismatch> mismatch;
  Seldom<Blame> blame;

  void serialize(auto &archive) {
    archive(step, decision, verdict, op, operand, needsCopy, definition, write, written, read,
            readValue, readOnly, readOnlyKind, region, loopArgument, readsInsideLoop,
            externalCallee, disjoint, mismatch, blame);
  }
};

/// What empty-tensor elimination did with one `tensor.empty`.
struct EmptyVerdict {
  enum class Outcome : std::uint8_t {
    Replaced,
    ReplacedOutOfPlace,
    NoAnchor,
    NotInPlace,
    NotEquivalent,
    TypeChange,
    LateValue,
    OtherUse,
    /// The destination is a buffer that is not `restrict`, or whose `restrict` another one took.
    NoRestrict,
    /// It has an anchor, but no elimination ran while it existed.
    NotRun,
    Unused,
    Unknown
  };
  Outcome outcome = Outcome::Unknown;
  /// The elimination step, if any.
  StepId step;
  Ref empty;
  std::string function;
  Bytes bytes;
  /// The op that takes it as an operand.
  Ref user;
  /// The insert or materialize op, and what that writes to.
  Ref anchor;
  Ref destination;
  /// The values from the empty tensor to the anchor.
  std::vector<Ref> chain;
  /// The op or value in the way.
  Ref blocker;
  Seldom<OutOfPlace> conflict;

  bool isReplaced() const {
    return outcome == Outcome::Replaced || outcome == Outcome::ReplacedOutOfPlace;
  }
  void serialize(auto &archive) {
    archive(outcome, step, empty, function, bytes, user, anchor, destination, chain, blocker,
            conflict);
  }
};

/// The longest run of values that may all share one buffer.
struct AliasChain {
  std::string function;
  Ref first;
  Ref last;
  int length = 0;
  /// The commonest op in it, and how many there are.
  std::string opName;
  int opCount = 0;

  /// Shorter chains are analysed in no time.
  bool isNotable() const { return length >= 32; }
  void serialize(auto &archive) { archive(function, first, last, length, opName, opCount); }
};

/// The alternatives of `Evidence`, other than `OutOfPlace`, `AliasChain` and `StreamReason`.
namespace because {

struct Unknown {
  Ref op;
  void serialize(auto &archive) { archive(op); }
};

/// The op is in the input, or a pass other than bufferization made it from `op`.
struct Stated {
  Ref op;
  StepId step;
  void serialize(auto &archive) { archive(op, step); }
};

struct EmptyTensor {
  Ref empty;
  Ref user;
  Seldom<EmptyVerdict> verdict;
  void serialize(auto &archive) { archive(empty, user, verdict); }
};

struct OpAllocates {
  Ref op;
  void serialize(auto &archive) { archive(op); }
};

struct CopyBeforeWrite {
  Ref op;
  void serialize(auto &archive) { archive(op); }
};

/// An insert or a materialize op whose source was computed in another buffer.
struct Inserted {
  Ref op;
  Ref source;
  Ref destination;
  bool isMaterialize = false;
  /// Where the source's buffer begins. At most one of the following says more about it.
  Ref root;
  Seldom<OutOfPlace> outOfPlace;
  Seldom<EmptyVerdict> verdict;
  Seldom<Mismatch> mismatch;
  /// It is the very slice that it is inserted into.
  bool isSelfCopy = false;
  void serialize(auto &archive) {
    archive(op, source, destination, isMaterialize, root, outOfPlace, verdict, mismatch,
            isSelfCopy);
  }
};

struct LayoutChange {
  /// The op that needs another layout, and the value that lacks it.
  Ref consumer;
  Ref value;
  std::string fromType;
  std::string toType;
  /// The function argument that the layout comes from, if it does.
  Ref argument;
  void serialize(auto &archive) { archive(consumer, value, fromType, toType, argument); }
};

struct YieldCopied {
  Ref loop;
  Ref yielded;
  void serialize(auto &archive) { archive(loop, yielded); }
};

struct OwnershipClone {
  enum class Owner : std::uint8_t { Caller, Global, Stack, Undecided };
  Ref function;
  /// The tensor that was returned, if known, and the buffer that it lives in.
  Ref returned;
  Ref buffer;
  Owner owner = Owner::Undecided;
  /// `drop-equivalent-buffer-results` would have dropped the result of a private function.
  bool keptBecausePublic = false;
  void serialize(auto &archive) { archive(function, returned, buffer, owner, keptBecausePublic); }
};

struct OutParameter {
  /// The return op's function, or the call.
  Ref place;
  Ref buffer;
  void serialize(auto &archive) { archive(place, buffer); }
};

struct Bookkeeping {
  void serialize(auto & /*archive*/) {}
};

struct YieldNotEquivalent {
  enum class Kind : std::uint8_t { StaleRead, Swapped, DecisionOrder, OtherBuffer };
  Kind kind = Kind::OtherBuffer;
  Ref yielded;
  /// The loop argument that it should have been equivalent to, and what it is equivalent to.
  Ref argument;
  Ref root;
  Seldom<OutOfPlace> outOfPlace;
  /// The other heuristics under which the real analysis succeeds.
  std::vector<std::string> workingHeuristics;
  void serialize(auto &archive) {
    archive(kind, yielded, argument, root, outOfPlace, workingHeuristics);
  }
};

struct Unavoidable {
  OutOfPlace conflict;
  void serialize(auto &archive) { archive(conflict); }
};

struct NotBufferized {
  struct Group {
    /// The pass that would lower them; empty if unknown.
    std::string pass;
    std::vector<Ref> ops;
    void serialize(auto &archive) { archive(pass, ops); }
  };
  std::vector<Group> groups;
  void serialize(auto &archive) { archive(groups); }
};

struct DeallocationRejects {
  enum class Kind : std::uint8_t {
    ExistingFree,
    UnstructuredLoop,
    UnknownEffects,
    OpaqueRegion,
    Other
  };
  Kind kind = Kind::Other;
  Ref op;
  StepId madeBy;
  void serialize(auto &archive) { archive(kind, op, madeBy); }
};

/// A pass left a free after the terminator of its block.
struct FreeAfterTerminator {
  Ref buffer;
  std::vector<Ref> writers;
  /// A value computed from the buffer, which the terminator uses.
  Ref dependent;
  void serialize(auto &archive) { archive(buffer, writers, dependent); }
};

/// Input on which `buffer-results-to-out-params` is known to crash when it hoists.
struct ReturnedTwice {
  Ref buffer;
  Seldom<Blame> blame;
  void serialize(auto &archive) { archive(buffer, blame); }
};

/// Input on which One-Shot is known to crash or hang when it skips the analysis.
struct CallWithoutAnalysis {
  Ref call;
  Ref function;
  Ref operand;
  void serialize(auto &archive) { archive(call, function, operand); }
};

struct ArgumentOverwritten {
  Ref argument;
  Ref write;
  void serialize(auto &archive) { archive(argument, write); }
};

} // namespace because

using Evidence =
    std::variant<because::Unknown, OutOfPlace, AliasChain, StreamReason, because::Stated,
                 because::EmptyTensor, because::OpAllocates, because::CopyBeforeWrite,
                 because::Inserted, because::LayoutChange, because::YieldCopied,
                 because::OwnershipClone, because::OutParameter, because::Bookkeeping,
                 because::YieldNotEquivalent, because::Unavoidable, because::NotBufferized,
                 because::DeallocationRejects, because::FreeAfterTerminator, because::ReturnedTwice,
                 because::CallWithoutAnalysis, because::ArgumentOverwritten>;

struct Causes {
  struct Item {
    Allocation allocation;
    /// The step that first made it: a clone that became an alloc and a copy is still that clone.
    StepId origin;
    Evidence evidence;
    void serialize(auto &archive) { archive(allocation, origin, evidence); }
  };
  /// What a step's input gives away, other than buffers and copies.
  struct Remark {
    StepId step;
    std::string function;
    Evidence evidence;
    void serialize(auto &archive) { archive(step, function, evidence); }
  };
  std::vector<Item> items;
  std::vector<Remark> remarks;
  std::vector<Seldom<EmptyVerdict>> empties;
  /// For each function that runs on a device, by name: the ops that launch it.
  std::map<std::string, std::vector<Ref>> launches;

  void serialize(auto &archive) { archive(items, remarks, empties, launches); }
};

/// Why a step failed.
struct Failure {
  std::string function;
  Evidence evidence;
  void serialize(auto &archive) { archive(function, evidence); }
};

/// What became of one value, step by step.
struct Biography {
  struct Entry {
    enum class Kind : std::uint8_t {
      Written,
      Made,
      Merged,
      Replaced,
      Retyped,
      GivenBuffer,
      Moved,
      Freed,
      Removed
    };
    Kind kind = Kind::Written;
    StepId step;
    Ref value;
    /// What it was made from, merged into, replaced by or given; or the op that it now follows.
    Ref other;
    std::string type;
    void serialize(auto &archive) { archive(kind, step, value, other, type); }
  };
  std::vector<Entry> entries;
  void serialize(auto &archive) { archive(entries); }
};

/// What each function does to its arguments, and what its callers get back.
struct Contracts {
  struct Argument {
    Ref value;
    Summary::Argument access;
    /// As a buffer; empty if the signature was not bufferized.
    std::string bufferType;
    /// The first op that writes it in place.
    Ref write;
    void serialize(auto &archive) { archive(value, access, bufferType, write); }
  };
  struct Returned {
    enum class Kind : std::uint8_t { Fresh, Argument, Global, Unknown };
    int index = 0;
    Kind kind = Kind::Unknown;
    Ref buffer;
    std::string type;
    void serialize(auto &archive) { archive(index, kind, buffer, type); }
  };
  struct Function {
    Ref function;
    bool isExternal = false;
    std::vector<Argument> arguments;
    /// The buffers among its results, at the step asked about.
    std::vector<Returned> results;
    void serialize(auto &archive) { archive(function, isExternal, arguments, results); }
  };
  std::vector<Function> functions;
  void serialize(auto &archive) { archive(functions); }
};

} // namespace bufscope
