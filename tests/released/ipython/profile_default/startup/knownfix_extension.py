# Written by `kb notebook`; `kb notebook --remove` deletes it.
__import__("runpy").run_path('@IPYTHONDIR@/profile_default/knownfix_extension.py')["load_ipython_extension"](get_ipython())
