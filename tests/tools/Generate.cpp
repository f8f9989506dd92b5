// bufscope-generate: prints a transformer-like module, or one with weights, of any size.
#include "tests/support/Programs.h"
#include "tests/support/Weights.h"

#include <QCommandLineParser>
#include <QFile>

int main(int argc, char **argv) {
  using namespace bufscope::test;
  const QCoreApplication application(argc, argv);
  QCommandLineParser parser;
  parser.addHelpOption();
  parser.addOptions({{"layers", "Layers in each function, at about 35 ops each.", "N", "8"},
                     {"functions", "How many functions.", "N", "1"},
                     {"weights", "Instead, dense layers with this many MiB of weights.", "MIB"},
                     {"inline", "Put the weights in the ops, and not in resources."}});
  parser.process(application);
  QFile out;
  if (!out.open(stdout, QIODevice::WriteOnly))
    return 1;
  if (parser.isSet("weights"))
    writeWeightedModel(out, parser.value("weights").toInt(),
                       parser.isSet("inline") ? WeightForm::Inline : WeightForm::Resource);
  else
    out.write(layeredModel(parser.value("layers").toInt(), parser.value("functions").toInt()));
  return out.flush() ? 0 : 1;
}
