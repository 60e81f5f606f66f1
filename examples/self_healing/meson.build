programs += {'self_healing': ['controller', 'feet', 'life', 'main', 'score', 'story', 'study', 'walker']}
needs += {'self_healing': mujoco}
