"""Django's settings, all derived from `newsrec.base.config`. Importing them writes nothing."""

from pathlib import Path
from urllib.parse import unquote, urlsplit

from django.utils.functional import SimpleLazyObject

from newsrec import __version__
from newsrec.base import addresses
from newsrec.base.config import config
from newsrec.base.home import Home
from newsrec.base.timeouts import OF_A_JOB
from newsrec.web.server import tls

_config = config()
_web = Path(__file__).parent / "web"

REDIS_URL = addresses.redis_url(_config)
REDIS_PREFIX = _config.redis_prefix
MONGO_URL = addresses.mongo_url(_config)
MONGO_DATABASE = addresses.mongo_database(_config)
LOG_DATABASE_URL = addresses.log_database_url(_config)
LOG_CACHE_MEGABYTES = 64  # for each of SQLite's connections
STORE_TIMEOUTS = OF_A_JOB
DATABASES = {
    "default": {
        **addresses.django_database(_config),
        "CONN_MAX_AGE": 600,
        "CONN_HEALTH_CHECKS": True,
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Lazy, so that a command which needs no home makes none.
SECRET_KEY = _config.secret_key or SimpleLazyObject(Home(_config.home).secret_key)

INSTALLED_APPS = [
    "newsrec",
    # In this order, since the desk's templates build on unfold's, and those replace the admin's.
    "newsrec.web.desk",
    "unfold.apps.BasicAppConfig",
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_celery_beat",
    "django_prose_editor",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
]

# For pages only: `newsrec.wsgi` bypasses all of it for the API and the probes.
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "newsrec.web.forms.resubmissions.ResubmissionMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]

ROOT_URLCONF = "newsrec.urls"
WSGI_APPLICATION = "newsrec.wsgi.application"
FORCE_SCRIPT_NAME = _config.mount or None
DATA_UPLOAD_MAX_MEMORY_SIZE = 10 * 1024 * 1024

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
for _origin in (_config.local_origin, _config.origin):
    _host = urlsplit(_origin).hostname or ""
    ALLOWED_HOSTS.append(f"[{_host}]" if ":" in _host else _host)
if _config.listens_everywhere and not _config.public_url:
    # Nothing says which of the machine's names people will use.
    ALLOWED_HOSTS = ["*"]

SECURE_SSL_REDIRECT = CSRF_COOKIE_SECURE = SESSION_COOKIE_SECURE = tls.has_tls(_config)
SECURE_SSL_HOST = urlsplit(_config.origin).netloc
SECURE_HSTS_SECONDS = _config.hsts_days * 24 * 60 * 60 if tls.has_tls(_config) else 0
# HSTS for subdomains and for browsers' preload lists binds a publisher's other sites for good.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
if not tls.has_tls(_config) and not tls.is_exposed(_config):
    # HSTS, the redirect and secure cookies guard a network, and no request crosses one.
    SILENCED_SYSTEM_CHECKS += ["security.W004", "security.W008", "security.W012", "security.W016"]

# The local ones are for a browser on this machine, or at the end of an SSH tunnel to it.
CSRF_TRUSTED_ORIGINS = [_config.origin, _config.local_origin, f"http://localhost:{_config.port}"]
CSRF_FAILURE_VIEW = "newsrec.web.desk.problems.csrf_failure"
CSRF_COOKIE_PATH = SESSION_COOKIE_PATH = f"{_config.mount}/"
# Browsers share cookies between ports, so two sites on one machine would sign each other out.
SESSION_COOKIE_NAME = f"newsrec_session_{_config.port}"
LOGIN_URL = "admin:login"
LOGIN_REDIRECT_URL = "admin:index"
PASSWORD_RESET_TIMEOUT = 60 * 60
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_web / "app" / "templates", _web / "api" / "guide" / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "libraries": {
                name: f"newsrec.web.app.templatetags.{name}" for name in ("direction", "teasers")
            },
        },
    }
]

STATIC_URL = f"{_config.mount}/static/"
STATICFILES_DIRS: list[Path | tuple[str, Path]] = [_web / "app" / "static"]
if _config.demo:
    STATICFILES_DIRS.append(("demo", Path(__file__).parent / "ops" / "demo" / "pictures"))
# Files are served from where they are installed, so there is no collectstatic step.
WHITENOISE_USE_FINDERS = True

TIME_ZONE = _config.time_zone
# No middleware activates a language, so the desk and the API's errors stay in English.
LANGUAGE_CODE = "en"
LANGUAGES = [
    ("en", "English"),
    ("de", "Deutsch"),
    ("es", "Español"),
    ("fr", "Français"),
    ("pt", "Português"),
    ("ar", "العربية"),
    ("zh-hans", "简体中文"),
]
LANGUAGE_COOKIE_NAME = "newsrec_language"
LOCALE_PATHS = [_web / "locale"]

_mail = urlsplit(_config.mail_url)
_mail_options = {
    name.upper(): value for name, value in addresses.options_of(_config.mail_url).items()
}
DEFAULT_FROM_EMAIL = _config.mail_from
EMAIL_BACKEND = f"django.core.mail.backends.{'smtp' if _mail.scheme else 'filebased'}.EmailBackend"
EMAIL_FILE_PATH = _config.home / "mail"
EMAIL_HOST = _mail.hostname
EMAIL_USE_LOCALTIME = True
EMAIL_PORT = _mail.port or 0  # which leaves it to smtplib: 25, or 465 with SSL
EMAIL_HOST_USER = unquote(_mail.username or "")
EMAIL_HOST_PASSWORD = unquote(_mail.password or "")
EMAIL_USE_TLS = _mail_options.get("EMAIL_USE_TLS", _mail.scheme == "smtp+tls")
EMAIL_USE_SSL = _mail_options.get("EMAIL_USE_SSL", _mail.scheme == "smtp+ssl")
EMAIL_TIMEOUT = 10

UNFOLD = {
    "SITE_TITLE": "newsrec",
    "SITE_HEADER": "newsrec desk",
    "SITE_SYMBOL": "newspaper",
    "SITE_URL": f"{_config.mount}/" if _config.app else None,
    "SHOW_HISTORY": False,
    "SIDEBAR": {"navigation": "newsrec.web.desk.navigation.menu"},
    "COLORS": {
        "primary": {
            str(weight): f"oklch({lightness}% {chroma} 255)"
            for weight, lightness, chroma in (
                (50, 97, 0.01), (100, 93, 0.03), (200, 88, 0.06), (300, 81, 0.1), (400, 73, 0.13),
                (500, 63, 0.16), (600, 50, 0.16), (700, 45, 0.14), (800, 39, 0.12),
                (900, 34, 0.1), (950, 26, 0.07),
            )
        }
    },
}  # fmt: skip

REST_FRAMEWORK: dict[str, object] = {
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_SCHEMA_CLASS": "newsrec.web.api.auto_schema.AutoSchema",
    "UNAUTHENTICATED_USER": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "newsrec",
    "VERSION": __version__,
    "COMPONENT_SPLIT_REQUEST": True,  # or a client would have to send what is only answered
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "POSTPROCESSING_HOOKS": [
        "newsrec.web.api.enums.name_enums",
        "newsrec.web.api.guide.document.add_guide",
    ],
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVERS": [{"url": _config.mount or "/"}],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "REDOC_DIST": "SIDECAR",
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"records": {"()": "newsrec.base.logs.Formatter"}},
    "filters": {
        # While the site starts, `up` asks ten times a second and "not yet" is no error.
        "not_readyz": {
            "()": "django.utils.log.CallbackFilter",
            "callback": lambda record: (
                record.exc_info or not record.getMessage().endswith("/readyz")
            ),
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "records"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "newsrec": {"level": "INFO"},
        "django": {"handlers": [], "level": "WARNING"},
        # A 4xx answer is the client's concern, and would let any client fill the log.
        "django.request": {"level": "ERROR", "filters": ["not_readyz"]},
    },
}
