project('numbers', 'c')

zcx = dependency('zcx')

number = shared_library('number', 'number.c', dependencies: zcx)
executable('main', 'main.c', link_with: number, dependencies: zcx)
