#pragma once

#include "compare/backends/trial.hpp"
