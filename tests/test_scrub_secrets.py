import json
import re
import string
import uuid

import pytest
from made_secrets import BASE62, HEX, left_of, made

from kb.scrub import PASSWORD_IN_URL, TOKEN, scrub, scrub_together

HEX_KEY = made(40, HEX)
HUB_TOKEN = "hf_" + made(34, string.ascii_letters)
PASSWORDS = ["tulip" + "garden", "tulip" + "42", "Tu!ip#4" + "_2", "482913"]
# In these, the name says that the value is a secret, whatever it looks like.
NAMED = [
    'os.environ["WANDB_API_KEY"] = "§"',
    "os.environ['DB_PASS']='§'",
    'os.environ.setdefault("HF_TOKEN", "§")',
    'os.getenv("OPENAI_API_KEY", "§")',
    "%env WANDB_API_KEY §",
    "%env KAGGLE_KEY=§",
    "ENV HUGGING_FACE_HUB_TOKEN §",
    "setx COMET_API_KEY §",
    '$env:HF_TOKEN = "§"',
    "export MLFLOW_TRACKING_PASSWORD=§",
    "PGPASSWORD=§ psql -h db",
    "MYSQL_PWD=§",
    "KB_LOGIN=§ kb serve",
    "python a.py --api_key § --lr 3e-4",
    "python a.py --password § --lr 3e-4",
    "python a.py --hub-token=§",
    "python a.py --hf_token \\\n    §",
    "Command '['python', 'a.py', '--api-key', '§']' returned 1",
    'parser.add_argument("--api_key", type=str, default="§")',
    "Namespace(lr=0.1, password='§', seed=1)",
    "db:\n  password: §\n  port: 5432",
    "- name: WANDB_API_KEY\n  value: §",
    '{"client_secret": "§"}',
    'password = """§"""',
    "!ngrok authtoken §",
    "api_key: str = '§'",
    "api_key = (\n    '§'\n)",
    "│ password = “§” │",
    "password=&quot;§&quot;",
    "Server=db;Pwd=§;Port=1",
    "https://site.example/v1?api_key=§&page=2",
    "aws configure set aws_secret_access_key §",
    "machine api.wandb.ai\n  login user\n  password §",
    "docker login registry.example -p §",
    "sshpass -p § ssh cluster",
    "mysql -h db -p§ runs",
    "redis-cli -a § ping",
    "echo § | sudo -S reboot",
    'demo.launch(auth=("admin", "§"))',
]
COLOUR_CODES = [
    f"{escape}[{code}m"
    for escape in ("\x1b", r"\x1b", r"\u001b", r"\\u001B", r"\033", r"\e", "^[", "␛", "#033", "")
    for code in ("0", "31", "1;32", "38;5;241")
]


@pytest.mark.parametrize("form", NAMED)
def test_a_named_secret_is_hidden_and_nothing_else(form):
    for secret in (*PASSWORDS, HEX_KEY):
        assert scrub(form.replace("§", secret)) == form.replace("§", TOKEN)
    assert scrub(form.replace("§", TOKEN)) == form.replace("§", TOKEN)


@pytest.mark.parametrize("form", [form for form in NAMED if "\n" not in form and "│" not in form])
def test_a_named_secret_is_hidden_inside_json(form):
    line = json.dumps({"log": f"start\n{form}\nend"})
    assert scrub(line.replace("\\u00a7", PASSWORDS[1])) == line.replace("\\u00a7", TOKEN)


@pytest.mark.parametrize(
    "form",
    [
        "wandb login §",
        "!wandb login --relogin §",
        "wandb login --host https://wandb.example --relogin §",
        'wandb.login(key="§")',
        "wandb: Paste an API key from your profile and hit enter, or press ctrl+c to quit: §",
        "Incorrect API key provided: §.",
        "my key is §",
        '{"key":"§"}',
        'os.environ["VENDOR_KEY"] = "§"',
        "%env VENDOR_TOKEN §",
        "http://localhost:8888/lab?token=§",
        "headers = {'Authorization': 'Token §'}",
        "curl -H 'X-Api-Key: §'",
        "https://§@github.com/org/repo.git",
    ],
)
def test_a_key_that_looks_like_a_hash_is_known_by_the_words_before_it(form):
    for seed in range(40):
        as_uuid = str(uuid.UUID(made(32, HEX, seed)))
        for key in (made(40, HEX, seed), made(32, HEX, seed), as_uuid):
            assert scrub(form.replace("§", key)) == form.replace("§", TOKEN)


@pytest.mark.parametrize(
    "form",
    [
        "redis://:§@cache:6379/0",
        "postgresql+psycopg2://app:§@db/runs",
        "pip install -i https://first@mail.example:§@index.example/simple x",
        "https_proxy=app:§@proxy:3128",
        "curl -u app:§ https://site.example",
        "Cookie: theme=dark; id=§",
    ],
)
def test_a_login_in_an_address_or_a_header(form):
    for password in (*PASSWORDS, "tulip@garden"):
        assert not left_of(password, scrub(form.replace("§", password)), 5)


def test_the_pattern_for_addresses_keeps_the_host():
    for password in (*PASSWORDS, "tulip@garden", "tulip/garden"):
        hidden = PASSWORD_IN_URL.sub(TOKEN, f"can't read https://me:{password}@site.example/a@b")
        assert hidden == f"can't read https://{TOKEN}@site.example/a@b"


@pytest.mark.parametrize("form", ["export VENDOR_TOKEN=§", "my password is §", "login(token='§§')"])
def test_a_short_secret_is_known_by_its_digits(form):
    assert scrub(form.replace("§", PASSWORDS[1] + "a")) == re.sub("§+", TOKEN, form)


def test_a_password_of_several_words():
    assert (
        scrub("  password: " + "tulip garden gate\n  port: 1") == f"  password: {TOKEN}\n  port: 1"
    )


@pytest.mark.parametrize(
    "prefix", ["hf_", "gsk_", "ghp_", "r8_", "sk-ant-api03-", "xai-", "nvapi-", "lsv2_pt_", "dapi"]
)
def test_a_vendors_token_needs_no_name(prefix):
    for seed in range(50):
        token = prefix + made(40, HEX if prefix in ("lsv2_pt_", "dapi") else BASE62, seed)
        assert scrub(f"got {token}, not\\n{token}") == f"got {TOKEN}, not\\n{TOKEN}"


def test_aws_secrets_with_and_without_their_name():
    for seed in range(3_000):
        secret = made(40, BASE62 + "+/", seed)
        form = "aws_secret_access_key = §" if seed % 2 else "Session(ID, '§')"
        assert scrub(form.replace("§", secret)) == form.replace("§", TOKEN)


@pytest.mark.parametrize(
    ("length", "alphabet", "most_missed"),
    [(24, BASE62, 15), (32, BASE62, 5), (43, BASE62 + "-_", 10), (86, BASE62 + "+/", 2)],
)
def test_nearly_all_random_keys_are_known_by_shape_alone(length, alphabet, most_missed):
    keys = [made(length, alphabet, seed) for seed in range(1_000)]
    assert sum(scrub(f"got '{key}'") != f"got '{TOKEN}'" for key in keys) <= most_missed


@pytest.mark.parametrize("code", COLOUR_CODES)
def test_colour_codes_shield_nothing(code):
    assert scrub(f"{code}{HUB_TOKEN} {code}/home/jdoe/a.py") == f"{TOKEN} ~/a.py"
    highlighted = code.join(["os", ".", "environ[", '"', "API_KEY", '"', "] ", "=", ' "', "§", '"'])
    assert scrub(highlighted.replace("§", PASSWORDS[0])) == f'os.environ["API_KEY"] = "{TOKEN}"'


def test_a_token_that_a_terminal_wrapped_or_clipped():
    for cut in range(3, len(HUB_TOKEN)):
        assert not left_of(HUB_TOKEN, scrub(f"│ f('{HUB_TOKEN[:cut]} │\n│ {HUB_TOKEN[cut:]}') │"))
    assert scrub(f"f('{HUB_TOKEN[:18]}…") == f"f('{TOKEN}…"


def test_an_encrypted_private_key():
    body = f"Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,{made(32, HEX)}\n\n{made(64)}\nQ2c=\n"
    edge = "-----{} RSA PRIVATE" + " KEY-----\n"
    assert scrub(edge.format("BEGIN") + body + edge.format("END")) == f"{TOKEN}\n"


def test_a_secret_that_was_named_once_is_hidden_everywhere():
    texts = [f"ValueError: {HEX_KEY} was refused", f"--api_key {HEX_KEY}"]
    assert scrub_together(texts) == [text.replace(HEX_KEY, TOKEN) for text in texts]
    assert scrub("--password " + "model\nno model here") == f"--password {TOKEN}\nno model here"


def test_hashes_stay():
    for seed in range(300):
        commit, checksum = made(40, HEX, seed), made(64, HEX, seed)
        compiled = made(52, string.ascii_lowercase + "234567", seed)
        text = f"""\
from_pretrained(name, token=True, revision="{commit}")
pip install git+https://github.com/huggingface/transformers@{commit}
https://github.com/ORG/Fine-tuning-LLMs/blob/{commit}/REFT_with_Phi_3.ipynb
~/.cache/huggingface/hub/models--Qwen--Qwen2.5-7B/snapshots/{commit}/tokenizer.json
KeyError: '{commit}', Expected sha256 {checksum}, cache_key={checksum}
Invalid token (Request ID: Root=1-6-{made(24, HEX, seed)};{uuid.UUID(made(32, HEX, seed))})
/tmp/torchinductor_root/{compiled[1:3]}/{compiled}.py torch/a.py,sha256={made(43, seed=seed)},12"""
        assert scrub(text) == text


@pytest.mark.parametrize(
    "text",
    [
        "TheBloke/Mixtral-8x7B-Instruct-v0.1-GPTQ Qwen/Qwen3-235B-A22B-Instruct-2507-FP8",
        "laion/CLIP-ViT-bigG-14-laion2B-39B-b160k sk-learn-compatible-estimators-2024",
        "XLMRobertaForSequenceClassification Wav2Vec2ForCTC Qwen2VLForConditionalGeneration",
        "CUBLAS_STATUS_NOT_INITIALIZED when calling cublasLtMatmulAlgoGetHeuristic",
        'Missing key(s) in state_dict: "model.layers.10.self_attn.k_proj.lora_A.default.weight"',
        "Unexpected key: down_blocks.0.attentions.1.transformer_blocks.0.attn1.to_k.weight",
        "symbol: _ZN3c104cuda9SetDeviceEi, _ZNK3c1010TensorImpl36is_contiguous_nondefault",
        "_ZN2at4_ops5zeros4callEN3c108ArrayRefINS2_6SymIntEEENS2_8optionalINS2_10ScalarTypeEEE",
        "?warn@c10@@YAXAEBVWarning@1@@Z",
        "OpenAI(api_key=api_key, password=args.password, secret=None)",
        'api_key = os.environ["API_KEY"]\npassword = getpass("Your password: ")',
        "secret_key=hashlib.sha256(text); TEXT_KEY = 'sentence1'; how to set secret keys",
        "def connect(password: str, api_key: Optional[str] = None):",
        "export HF_TOKEN=$MY_TOKEN; hf auth login --token <your token>; HF_TOKEN=hf_xxx",
        "usage: a.py [--password PASSWORD]\nerror: argument --api_key: expected one argument",
        "pass `use_auth_token=True`. It is `use_auth_token=` in 3 and `token=` in 4.",
        "PAD_TOKEN = '[PAD]'; SOS_TOKEN = 0; --eos_token </s>; max_new_tokens=128; PWD=/srv/a",
        "http://localhost:8080/a@b docker://image:12.1@sha256:ab [5m 30s] if password == other:",
    ],
)
def test_code_and_identifiers_stay(text):
    assert scrub(text) == text
