#include "views/memory/TimelinePanel.h"

#include "core/explain/Words.h"
#include "views/common/ProseView.h"
#include "views/common/Widgets.h"

#include <QComboBox>
#include <QLineEdit>
#include <QSplitter>

namespace bufscope {
namespace {

QComboBox *chooser(const QString &name, int characters) {
  auto *box = new QComboBox;
  box->setObjectName(name);
  box->setAccessibleName(name);
  box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  box->setMinimumContentsLength(characters);
  return box;
}

} // namespace

TimelinePanel::TimelinePanel(Session &session, Selection &selection, MemoryFocus &focus)
    : Panel(session, selection, tr("Timeline")), focus(focus),
      functions(chooser(tr("Function"), 12)), pools(chooser(tr("Storage"), 14)),
      modes(chooser(tr("Picture"), 8)), figures(plainLabel()), bindings(new QLineEdit),
      surface(new TimelineCanvas), details(new ProseView(selection)) {
  modes->addItems({tr("As placed"), tr("Packed")});
  figures->setObjectName("figures");
  bindings->setAccessibleName(tr("Values for dynamic sizes"));
  bindings->setFixedWidth(240);
  bindings->hide();
  auto *picture = new QWidget;
  column({bar({functions, pools, modes, figures, bindings}), surface}, picture);
  auto *splitter = new QSplitter;
  splitter->addWidget(picture);
  splitter->addWidget(details);
  splitter->setSizes({7100, 2900});
  column({splitter}, this);
  setFocusProxy(surface);
  connectControls();
}

void TimelinePanel::connectControls() {
  connect(&focus, &MemoryFocus::changed, this, &TimelinePanel::requestRefresh);
  connect(modes, &QComboBox::activated, this, &TimelinePanel::requestRefresh);
  connect(pools, &QComboBox::activated, this, [this] {
    wantedPool = pools->currentData().toString();
    requestRefresh();
  });
  connect(functions, &QComboBox::activated, this, [this](int index) {
    if (listedPlan)
      selection().goTo(listedPlan->functions().at(index).facts().at);
  });
  connect(bindings, &QLineEdit::editingFinished, this, &TimelinePanel::bind);
  connect(surface, &TimelineCanvas::bufferPicked, &focus, &MemoryFocus::choose);
  connect(surface, &TimelineCanvas::timePicked, this, [this](OpId op) {
    if (listedPlan)
      selection().goTo({.state = listedPlan->state(), .op = op});
  });
}

TimelineMode TimelinePanel::mode() const {
  return modes->currentIndex() == 0 ? TimelineMode::Lifetimes : TimelineMode::Arena;
}

std::string TimelinePanel::poolTitle() const {
  return pools->currentData().toString().toStdString();
}

void TimelinePanel::bind() {
  const Result<Bindings> parsed = parseBindings(bindings->text().toStdString());
  if (!parsed)
    return figures->setText(qt(parsed.error().message));
  MemoryOptions options = focus.options();
  options.bindings = *parsed;
  focus.setOptions(options);
}

void TimelinePanel::reset() {
  building.cancel();
  drawn.reset();
  listed = nullptr;
  listedPlan.reset();
  surface->setModel(nullptr);
  figures->clear();
  details->begin();
  details->finish();
}

void TimelinePanel::fillChoosers(const FunctionPlan &function) {
  if (std::exchange(listedPlan, focus.plan()) != focus.plan()) {
    drawn.reset();
    listed = nullptr;
    functions->clear();
    QStringList names;
    for (const FunctionPlan &plan : listedPlan->functions())
      names << "@" + qt(plan.facts().name);
    functions->addItems(names);
    const std::string open = unboundText(*listedPlan);
    bindings->setPlaceholderText(tr("Bind %1").arg(qt(open)));
    bindings->setToolTip(
        QStringLiteral("Values for dynamic sizes, such as %n=128, or a shape as %x=128x64"));
    bindings->setVisible(!listedPlan->symbols().empty() || !listedPlan->options().bindings.empty());
    if (focus.options().bindings.empty() && !bindings->hasFocus())
      bindings->clear();
  }
  if (std::exchange(listed, &function) == &function)
    return;
  functions->setCurrentIndex(static_cast<int>(&function - listedPlan->functions().data()));
  pools->clear();
  for (const Pool &pool : function.pools())
    pools->addItem(
        qt(pool.title() + ", " + (pool.unsized > 0 ? "size unknown" : sizeText(pool.curve.peak))),
        qt(pool.title()));
}

const Pool *TimelinePanel::chosenPool(const FunctionPlan &function) const {
  const auto found = std::ranges::find(function.pools(), wantedPool.toStdString(), &Pool::title);
  return found == function.pools().end() ? function.mainPool() : &*found;
}

void TimelinePanel::refresh() {
  focus.update();
  if (!session().isRunning() && run().steps.empty()) {
    functions->clear();
    pools->clear();
  }
  if (!focus.plan() && focus.error().isEmpty())
    return;
  const FunctionPlan *function = focus.function();
  if (function)
    fillChoosers(*function);
  const Pool *pool = function ? chosenPool(*function) : nullptr;
  if (!pool) {
    reset();
    return surface->setModel(nullptr, focus.error().isEmpty()
                                          ? tr("There are no buffers and no tensors here.")
                                          : focus.error());
  }
  pools->setCurrentIndex(pools->findData(qt(pool->title())));
  figures->setText(qt(figuresText(*function, *pool) + "; after " +
                      run().steps[run().stepThatMade(focus.plan()->state())].pass));
  if (const Result<Done> bound =
          focus.options().bindings.empty() ? Done{} : checkBindings(*focus.plan());
      !bound)
    figures->setText(qt(bound.error().message));
  figures->setToolTip(tr("The peak is as placed. Packed is an arena that holds each buffer from "
                         "its first use to its last, and the lower "
                         "bound is the most that is needed at once."));
  showDetails(*function, *pool);
  if (std::exchange(drawn, std::pair(pool, mode())) == drawn) {
    if (!building.isWaiting())
      surface->setEmphasis(focus.buffer(), focus.time(), focus.measured());
    return;
  }
  using Kept = std::pair<Shared<MemoryPlan>, TimelineModel>;
  building.run(
      [plan = focus.plan(), function, pool, mode = mode()] {
        return std::make_shared<Kept>(plan, TimelineModel(*function, *pool, mode));
      },
      [this](const std::shared_ptr<Kept> &kept) {
        surface->setModel({kept, &kept->second});
        requestRefresh();
      });
}

void TimelinePanel::showDetails(const FunctionPlan &function, const Pool &pool) {
  constexpr std::size_t mostListed = 40;
  details->begin();
  for (const Prose &paragraph : focus.story())
    details->paragraph(paragraph);
  const bool isAtCursor =
      focus.time() && focus.time() != function.facts().span.first && !selection().position().value;
  if (const OpId time = isAtCursor ? focus.time() : pool.curve.peakAt) {
    const std::vector<BufferId> alive = function.aliveAt(pool, time);
    details->heading((isAtCursor ? tr("Alive at the cursor: %1") : tr("Alive at the peak: %1"))
                         .arg(qt(sizeText(pool.curve.at(time)))));
    for (const BufferId id : std::span(alive).first(std::min(alive.size(), mostListed)))
      details->item(
          qt(bufferName(function[id])), [this, id] { focus.choose(id); },
          say(bufferSizeText(function, id),
              function.waste(id).contains(time) ? ", already dead" : ""));
    if (alive.size() > mostListed)
      details->aside(tr("and %1 more").arg(alive.size() - mostListed));
  }
  if (const std::string statistic = statisticText(run()); !statistic.empty())
    details->aside(qt(statistic));
  details->finish();
}

} // namespace bufscope
