import string

import pytest
from made_secrets import made

from kb.scrub import scrub, scrub_together

PLACES = [
    ("/scratch/§/runs/a.py", "/scratch/USER/runs/a.py"),
    ("/gpfs/scratch/users/§/a", "/gpfs/scratch/users/USER/a"),
    ("/pscratch/sd/j/§/a", "/pscratch/sd/j/USER/a"),
    ("/work/01234/§/a /media/§/disk", "/work/01234/USER/a /media/USER/disk"),
    ("/afs/site.example/u/§/a", "/afs/site.example/u/USER/a"),
    ("/global/homes/j/§/a", "~/a"),
    ("/home1/01234/§/a", "~/a"),
    ("/home/lab/j/§/a", "~/a"),
    ("../../home/§/a", "../..~/a"),
    ("sqlite:////home/§/a.db", "sqlite:///~/a.db"),
    (r"\/home\/§\/a", r"~\/a"),
    (r"\\wsl$\Ubuntu\home\§\a", r"\\wsl$\Ubuntu~\a"),
    (r"failed\nC:\\Users\\§\\a", r"failed\n~\\a"),
    ("file:///c%3A/Users/§/a", "file:///~/a"),
    ("?path=%2Fhome%2F§%2Fa", "?path=%2Fhome%2FUSER%2Fa"),
    ("vscode-remote://ssh-remote+gpu/home/§/a", "vscode-remote://ssh-remote+gpu/home/USER/a"),
    ("/scratch/project_2001/§/a", "/scratch/project_2001/USER/a"),
    ("/data1/§/anaconda3/envs/a", "/data1/USER/anaconda3/envs/a"),
    ("/home/§@corp.example/a", "~/a"),
    (r"C:\Users\§.CORP\a", r"~\a"),
    ("postgres://§:" + "tulip@db/a", "postgres://<token>@db/a"),
    ("running as §@orion", "running as USER@HOST"),
    ("$ whoami\n§", "$ whoami\nUSER"),
    ("cd ~§/a", "cd ~USER/a"),
    ("/tmp/torchinductor_§/ab/c.py", "/tmp/torchinductor_USER/ab/c.py"),
    ("/tmp/pytest-of-§/pytest-0", "/tmp/pytest-of-USER/pytest-0"),
    ("(base) §@orion:~/a$ python a.py", "(base) USER@HOST:~/a$ python a.py"),
    ("[§@orion runs]$ ls", "[USER@HOST runs]$ ls"),
    ("§@orion runs % ls", "USER@HOST runs % ls"),
    ("§@orion MINGW64 ~", "USER@HOST MINGW64 ~"),
    ("ssh -p 22 §@orion", "ssh -p 22 USER@HOST"),
    ("on §@host, §@node07 or §@10.0.0.7", "on USER@HOST, USER@HOST or USER@HOST"),
    ("write to §@mail.example", "write to <email>"),
    ("SLURM_JOB_USER=§", "SLURM_JOB_USER=USER"),
    ("{'LOGNAME': '§'}", "{'LOGNAME': 'USER'}"),
    ('{"username":"§"}', '{"username":"USER"}'),
    ("uid=1000(§) gid=1000(§)", "uid=1000(USER) gid=1000(USER)"),
    ("-rw-r--r-- 1 § staff 12 a.pt", "-rw-r--r-- 1 USER staff 12 a.pt"),
    ("wandb: Currently logged in as: §. Use", "wandb: Currently logged in as: USER. Use"),
    ("https://wandb.ai/§/llm/runs/a1", "https://wandb.ai/USER/llm/runs/a1"),
]
ELSEWHERE = r"/data/§/a §_run2 §-pc §/model \n§ §7"


@pytest.mark.parametrize(("place", "scrubbed"), PLACES)
def test_a_name_is_hidden_in_its_place_and_then_everywhere(place, scrubbed):
    made_names = ["q" + made(5, string.ascii_lowercase + string.digits, n) + "z" for n in range(20)]
    for name in ("jdoe", "j.doe", "j_doe-2", "Jörg", *made_names):
        text = f"{ELSEWHERE}\n{place}".replace("§", name)
        expected = f"{ELSEWHERE.replace('§', 'USER')}\n{scrubbed}"
        assert scrub(text) == expected
    assert scrub(expected) == expected


def test_a_name_is_hidden_in_any_case_and_in_every_text_but_not_inside_a_word():
    texts = ["Ann's run is planned by Ann Lee, annually", r"C:\Users\ann lee\a.py"]
    assert scrub_together(texts) == ["USER's run is planned by USER, annually", r"~\a.py"]
    assert scrub("host: Janes-MacBook-Pro.local") == "host: USER-MacBook-Pro.local"


@pytest.mark.parametrize("name", ["user", "data", "ubuntu", "max", "adam", "bert", "ab", "einops"])
def test_a_name_that_the_text_needs_goes_only_from_its_place(name):
    rest = "/lib/site-packages/einops/a.py: user data on Ubuntu, max(ab), Adam, bert-base"
    assert scrub(f"/home/{name}{rest}") == f"~{rest}"


@pytest.mark.parametrize(
    "text",
    [
        "scores = query@key + hidden@weight2 + attn@value % 2",
        "recall@10 mAP@0.5 Acc@1 actions/checkout@v4 imdb@e628166 model@main",
        "root@3f2a9c:/workspace# ls /scratch/datasets/coco /scratch/4711/a /tmp/torchinductor_root",
        "/content/media/clip.mp4 /srv/app/users/models.py https://forum.example/u/jdoe",
        "pip install --user einops; {'role': 'user'}; user = load(); USER=$(whoami)",
        "/opt/anaconda3/lib /usr/local/miniconda3/lib C:\\ProgramData\\Anaconda3\\lib",
        "while logged in as the owner",
    ],
)
def test_what_only_looks_like_a_name_stays(text):
    assert scrub(text) == text
