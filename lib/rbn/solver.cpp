// The library's only C++: CaDiCaL throws when memory runs out, and C cannot catch that.
#include "solver.h"

#include <ccadical.h>

#include <exception>

namespace {

// A solver that has thrown is abandoned, since CaDiCaL's destructor may then free the wrong memory.
template <typename Call> bool attempt(abot_solver *solver, Call call) {
    try {
        return call();
    } catch (const std::exception &) {
        solver->cadical = nullptr;
        return false;
    }
}

} // namespace

void abot_solver_start(abot_solver *solver, int (*should_stop)(void *context), void *context) {
    attempt(solver, [&] {
        solver->cadical = ccadical_init();
        ccadical_set_option(solver->cadical, "quiet", 1);
        // Guessing whole assignments would be tried again, in vain, before every solution.
        ccadical_set_option(solver->cadical, "lucky", 0);
        // Simplifying the clauses gained no time on published models, and cannot be interrupted.
        ccadical_set_option(solver->cadical, "inprocessing", 0);
        ccadical_set_terminate(solver->cadical, context, should_stop);
        return true;
    });
}

void abot_solver_add(abot_solver *solver, int literal) {
    attempt(solver, [&] {
        if (solver->cadical)
            ccadical_add(solver->cadical, literal);
        return true;
    });
}

bool abot_solver_solve(abot_solver *solver) {
    const int satisfiable = 10;
    return solver->cadical &&
           attempt(solver, [&] { return ccadical_solve(solver->cadical) == satisfiable; });
}

bool abot_solver_value(abot_solver *solver, int variable) {
    return solver->cadical &&
           attempt(solver, [&] { return ccadical_val(solver->cadical, variable) > 0; });
}

void abot_solver_end(abot_solver *solver) {
    if (solver->cadical)
        ccadical_release(solver->cadical);
    solver->cadical = nullptr;
}
