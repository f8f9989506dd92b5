#include "app/Window.h"
namespace bufscope { Exit openWindow(char **, const QStringList &, const std::string &) { return Exit::BadInput; } }
