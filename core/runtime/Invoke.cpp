#include "core/runtime/Invoke.h"

#include "core/runtime/MemoryFile.h"
#include "core/runtime/Values.h"

#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstring>
#include <malloc.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

namespace bufscope {
namespace {

Running *current = nullptr;

/// Far more than `stackLimit`, so that the tracer gets to report an overflow before it crashes.
constexpr std::size_t realStackBytes = std::size_t{256} << 20U;

void onSignal(int signal, siginfo_t *info, void * /*context*/) {
  // If the program has wrecked the heap, reporting may hang.
  alarm(5);
  // All threads of a kernel may crash at once, and one report is enough.
  static std::atomic_flag isReporting;
  while (isReporting.test_and_set())
    pause();
  Tracer &tracer = current->tracer;
  const Address address = addressOf(info->si_addr);
  const Tracer::Block *block = signal == SIGSEGV ? tracer.find(address) : nullptr;

  current->outcome.status = Status::Crashed;
  if (block && block->kind == Tracer::Block::Kind::Constant)
    tracer.fail({.kind = Fault::Kind::ConstantWritten, .amount = block->bytes});
  if (signal == SIGSEGV && tracer.stackTop - address > stackLimit &&
      tracer.stackTop - address < 2 * realStackBytes)
    tracer.fail({.kind = Fault::Kind::StackOverflow, .limit = stackLimit});
  tracer.fail({.kind = Fault::Kind::Crash, .detail = sigdescr_np(signal)});
}

void catchCrashes() {
  static std::array<char, std::size_t{1} << 20U> spare;
  const stack_t stack{.ss_sp = spare.data(), .ss_size = spare.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action{};
  action.sa_sigaction = onSignal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP})
    sigaction(signal, &action, nullptr);
}

void onOwnStack(std::function<void()> work) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, realStackBytes);
  pthread_t thread{};
  auto start = [](void *what) -> void * {
    (*static_cast<std::function<void()> *>(what))();
    return nullptr;
  };
  if (pthread_create(&thread, &attributes, start, &work) == 0)
    pthread_join(thread, nullptr);
  else
    work();
}

Address place(Running &run, std::string_view bytes) {
  const Address address = run.device.allocate(std::ssize(bytes) + 1);
  if (address == 0)
    run.tracer.fail({.kind = Fault::Kind::OutOfMemory, .amount = std::ssize(bytes)});
  if (!bytes.empty())
    run.device.write(address, bytes.data(), std::ssize(bytes));
  return address;
}

void fill(char *to, const Global &global) {
  std::int64_t done = std::min<std::int64_t>(std::ssize(global.data), global.bytes);
  std::memcpy(to, global.data.data(), done);
  for (; done > 0 && done < global.bytes; done *= 2)
    std::memcpy(to + done, to, std::min(done, global.bytes - done));
}

void placeGlobal(Running &run, const Global &global) {
  void *pages =
      mmap(nullptr, global.bytes + 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED)
    run.tracer.fail({.kind = Fault::Kind::OutOfMemory, .amount = global.bytes});
  fill(static_cast<char *>(pages), global);
  Address address = addressOf(pages);
  if (!run.device.isHost()) {
    address = place(run, {static_cast<char *>(pages), static_cast<std::size_t>(global.bytes)});
    munmap(pages, global.bytes + 1);
  } else if (global.isConstant) {
    mprotect(pages, global.bytes + 1, PROT_READ);
  }
  using Kind = Tracer::Block::Kind;
  run.tracer.add({.kind = global.isConstant ? Kind::Constant : Kind::Global,
                  .size = global.bytes,
                  .start = address,
                  .bytes = global.bytes});
  run.globals.push_back(address);
}

/// Lays out the arguments of the call, and afterwards finds those that it changed.
class Arguments {
public:
  /// `scratch` is a private mapping of the same file as `original`.
  Arguments(Running &run, Mapping original, Mapping scratch)
      : run(run), original(std::move(original)), scratch(std::move(scratch)) {
    for (std::size_t i = 0; i < run.call.inputs.size(); ++i)
      add(static_cast<int>(i), run.program.entry.arguments[i], run.call.inputs[i]);
  }

  const void *data() const { return slots.data(); }

  void collectChanges() {
    for (const auto &[position, base, layout] : buffers) {
      const Stored &input = run.call.inputs[position];
      const Tracer::Block &block = *run.tracer.find(base);
      const bool isOutput = std::cmp_greater_equal(position, run.call.firstOutParameter);
      // The tracer is not shown unranked buffers.
      const bool isWatched = run.program.isWatched &&
                             run.program.entry.arguments[position].kind == Parameter::Kind::Ranked;
      if (!isOutput && isWatched && !block.mayBeWritten)
        continue;
      Array now = run.device.gather(base, layout, input.type.element);
      if (isOutput) {
        run.outcome.results.push_back(std::move(now));
      } else if (now.data != original.bytes().substr(input.offset, now.data.size())) {
        run.outcome.changed[position] = std::move(now);
        run.tracer.report({.kind = Fault::Kind::OverwrittenInput,
                           .op = block.firstWriter,
                           .argument = position,
                           .amount = input.type.bytes()});
      }
    }
  }

private:
  struct Buffer {
    int position;
    Address base;
    Strided layout;
  };
  struct alignas(slotBytes) Slot {
    std::int64_t low = 0;
    std::int64_t high = 0;
  };

  void add(int position, const Parameter &parameter, const Stored &input) {
    const char *data = scratch.data.get() + input.offset;
    const std::int64_t width = infoOf(input.type.element).bytes;
    if (parameter.kind == Parameter::Kind::Scalar) {
      std::memcpy(static_cast<void *>(&slots.emplace_back()), data, width);
      return;
    }
    const Strided layout = parameter.layout.filledIn(input.type.shape);
    const std::int64_t bytes = layout.extent().second * width;
    Address base = addressOf(data);
    if (layout.offset != 0 || !layout.isRowMajor()) {
      std::string spread(bytes, '\0');
      layout.forEach([&](std::int64_t at) {
        std::memcpy(&spread[at * width], std::exchange(data, data + width), width);
      });
      base = place(run, spread);
    } else if (!run.device.isHost()) {
      base = place(run, {data, static_cast<std::size_t>(bytes)});
    }
    run.tracer.add({.kind = Tracer::Block::Kind::Input,
                    .size = bytes,
                    .start = base,
                    .bytes = bytes,
                    .argument = position});
    buffers.push_back({position, base, layout});

    Shape fields{static_cast<std::int64_t>(base), static_cast<std::int64_t>(base), layout.offset};
    fields.insert(fields.end(), layout.sizes.begin(), layout.sizes.end());
    fields.insert(fields.end(), layout.strides.begin(), layout.strides.end());
    if (parameter.kind == Parameter::Kind::Unranked)
      fields = {std::ssize(layout.sizes),
                static_cast<std::int64_t>(addressOf(descriptors.emplace_back(fields).data()))};
    for (const std::int64_t field : fields)
      slots.push_back({field});
  }

  Running &run;
  Mapping original;
  Mapping scratch;
  std::vector<Slot> slots;
  std::deque<Shape> descriptors;
  std::vector<Buffer> buffers;
};

Array readBuffer(Running &run, const std::int64_t *descriptor, std::int64_t rank, Element element) {
  const auto base = static_cast<Address>(descriptor[1]);
  const std::int64_t *sizes = descriptor + 3;
  const Strided layout{descriptor[2], {sizes, sizes + rank}, {sizes + rank, sizes + 2 * rank}};
  run.tracer.see({.op = run.tracer.currentOp, .elementBytes = infoOf(element).bytes}, base, layout);
  if (Tracer::Block *block = run.tracer.find(base))
    block->isReturned = true;
  return run.device.gather(base, layout, element);
}

std::size_t resultBytes(const Parameter &result) {
  if (result.kind == Parameter::Kind::Scalar)
    return infoOf(result.type.element).bytes;
  return 8 * (result.kind == Parameter::Kind::Ranked ? 3 + 2 * result.type.shape.size() : 2);
}

void readResults(Running &run, const char *data) {
  std::size_t at = 0;
  for (const Parameter &result : run.program.entry.results) {
    const ElementInfo &info = infoOf(result.type.element);
    const bool isScalar = result.kind == Parameter::Kind::Scalar;
    const std::size_t alignment = isScalar ? info.bytes / info.parts() : 8;
    at = (at + alignment - 1) / alignment * alignment;
    const auto *fields = reinterpret_cast<const std::int64_t *>(data + at);
    if (isScalar)
      run.outcome.results.push_back({result.type, std::string(data + at, info.bytes)});
    else if (result.kind == Parameter::Kind::Ranked)
      run.outcome.results.push_back(
          readBuffer(run, fields, std::ssize(result.type.shape), info.element));
    else
      run.outcome.results.push_back(
          readBuffer(run, reinterpret_cast<const std::int64_t *>(pointerTo(fields[1])), fields[0],
                     info.element));
    at += resultBytes(result);
  }
}

Result<Done> callEntry(EntryPoint entry, Running &run) {
  BUFSCOPE_TRY(original, Mapping::of(run.call.inputFile));
  BUFSCOPE_TRY(scratch, Mapping::of(run.call.inputFile));
  BUFSCOPE_TRY(values, Values::open(run.call, run.outcome));
  run.onValue = [&](const Watch &watch, Address base, const Strided &layout) {
    values.take(watch, [&] { return run.device.gather(base, layout, watch.element); });
  };
  for (const Global &global : run.program.globals)
    placeGlobal(run, global);
  Arguments arguments(run, original, scratch);
  std::size_t room = 0;
  for (const Parameter &result : run.program.entry.results)
    room += resultBytes(result) + slotBytes;
  std::vector<char> results(room);

  run.tracer.stackTop = addressOf(__builtin_frame_address(0));
  const auto start = std::chrono::steady_clock::now();
  entry(arguments.data(), results.data());
  run.device.finish();
  run.outcome.seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();

  readResults(run, results.data());
  values.conclude();
  run.tracer.reportLeaks();
  arguments.collectChanges();
  run.outcome.hasReturned = true;
  return Done{};
}

} // namespace

Running *running() { return current; }

void invoke(EntryPoint entry, const Program &program, const Call &call, Device &device,
            Outcome &outcome, const Deliver &deliver) {
  auto stop = [&] {
    const int status = deliver(outcome);
    static_cast<void>(std::fflush(nullptr));
    _exit(status);
  };
  // Giving each large buffer back to the system would cost more than most ops do.
  mallopt(M_MMAP_THRESHOLD, 1U << 25U);
  mallopt(M_TRIM_THRESHOLD, 1U << 28U);
  Running run{program, call, device, outcome, {device, program, call.heapLimit, outcome, stop}};
  current = &run;
  onOwnStack([&] {
    catchCrashes();
    if (const Result<Done> called = callEntry(entry, run); !called) {
      outcome.status = Status::Failed;
      outcome.error = called.error().message;
    }
  });
  stop();
  __builtin_unreachable();
}

} // namespace bufscope
