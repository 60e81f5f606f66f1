# Sourced by the tests of installing, after support.sh.
export PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_QUIET=1
unset PYTHONPATH

# check_installed ENVIRONMENT SOURCE: it has its own package, with both libraries and the command.
check_installed() {
    local environment=$PWD/$1
    "$environment/bin/python" -c 'import adaptbot; print(adaptbot.__file__)' | grep "^$environment/"
    "$environment/bin/adaptbot" --version
    PATH=$environment/bin:$PATH python -m pytest -q "$2"/tests/python/test_{elites,hexapod,recovery}.py
}

# check_solver COMMAND...: of 2^41 states, it finds that only all on and all off are attractors.
check_solver() {
    local node
    echo "targets, factors" >ring.bnet
    for node in {0..40}; do
        echo "x$node, x$(((node + 40) % 41)) & x$(((node + 1) % 41))"
    done >>ring.bnet
    "$@" attractors ring.bnet | tee ring.txt
    grep -q '2 attractors' ring.txt || fail "a network of 41 nodes is not solved"
}
