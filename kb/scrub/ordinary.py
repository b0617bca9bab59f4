"""Names that stand where a user's name would, but that the text needs in their plain sense."""

import builtins
import keyword
import re
import sys

# Accounts that come with a machine or an image, and folders that are named for what they hold.
NOBODY = """
    admin administrator all anaconda anonymous api app apps appuser archive assistant author
    azureuser backup base bin bot build cache caskroom cdrom checkpoint checkpoints ci ckpt cloud
    code colab com conda config container content cuda data dataset datasets debian debug default
    demo desktop dev developer disk docker documents downloads drive ec2-user env envs eval example
    experiments files git github gpu group guest hdd help hf hf_cache hf_home home homebrew host hub
    huggingface human imagenet images include info input install installs jenkins job jobs jovyan
    jupyter kaggle lab lib library linux linuxbrew local log login logs mail main mambaforge
    mambauser master me miniconda miniforge ml mnt model models myuser name net nobody node none
    noreply notebook notebooks nvidia nvme oauth opt out output outputs owner packages person pip
    postgres program programdata programs project projects public python pytorch repo research
    results root run runner runneradmin runs sagemaker sagemaker-user scratch scripts security
    server service share shared slurm software someone src ssd staff storage student studio support
    system task team temp tensor test tests tmp token tools torch train training transformers triton
    ubuntu user username users usr venv versions video vscode weights wheel windows work worker
    workspace www you your_username yourname
"""
# People have these names, and so do models, optimisers and plain English.
ALSO_WORDS = """
    adam albert and art attn bart batch bert best bias big bill bloom can case chat clip core cpu
    deep device dim dino don edge ernie error falcon fast file final first for frank gemma grace
    grad grant hope image index key label lama last layer learning light line llama llm long lora
    loss low mamba marian mark may mean mistral new norm not old one page path phi pro probs query
    rank ray read rich sam see shape size small state step sun text the two unet use value van
    vision vit was whisper will win yolo zero
"""
NOT_A_PERSON = frozenset(NOBODY.split())
WORDS = frozenset(
    word.lower()
    for word in (*ALSO_WORDS.split(), *keyword.kwlist, *dir(builtins), *sys.stdlib_module_names)
)


def is_nobody(name: str) -> bool:
    """Numbered ones count too: `user1`, `job_4711`, and a bare number."""
    stem = re.sub(r"[\d_.-]+$", "", name.lower())
    return not stem or stem in NOT_A_PERSON


def is_a_word(name: str) -> bool:
    return is_nobody(name) or name.lower() in WORDS
