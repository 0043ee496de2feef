#include "compare/check/wording.h"
