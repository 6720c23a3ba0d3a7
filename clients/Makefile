# Generates the clients from the OpenAPI document, and packs them into DIST.
# The top Makefile's `clients` gives it PYTHON, which has newsrec installed, and DIST.
WORK := $(DIST)/clients
DOCUMENT := $(WORK)/openapi.json
NODE_TOOLS := typescript/node_modules/.bin
PYTHON_TOOLS := $(abspath python/.venv/bin)

.PHONY: all document typescript python

all: typescript python

document:
	@mkdir -p "$(WORK)"
	"$(PYTHON)" ../manage.py spectacular --fail-on-warn --format openapi-json --file "$(DOCUMENT)"

typescript: document typescript/node_modules/.installed
	@rm -rf "$(WORK)/$@" && mkdir "$(WORK)/$@"
	@cp typescript/package.json typescript/index.js typescript/index.d.ts "$(WORK)/$@"
	$(NODE_TOOLS)/openapi-typescript "$(DOCUMENT)" --default-non-nullable=false \
		--output "$(WORK)/$@/schema.d.ts"
	cd "$(WORK)/$@" && npm pkg set version=$$(node -p 'require("../openapi.json").info.version') \
		&& npm pack --loglevel=warn --pack-destination "$(DIST)"

python: document python/.venv/.installed
	@rm -rf "$(WORK)/$@" && mkdir "$(WORK)/$@"
	@cp python/pyproject.toml "$(WORK)/$@"
	PATH="$(PYTHON_TOOLS):$$PATH" openapi-python-client generate --fail-on-warning --meta none \
		--path "$(DOCUMENT)" --config python/generator.yaml --output-path "$(WORK)/$@/newsrec_client"
	@touch "$(WORK)/$@/newsrec_client/py.typed"
	cd "$(WORK)/$@" && "$(PYTHON_TOOLS)/hatchling" build --target wheel --directory "$(DIST)"

typescript/node_modules/.installed: typescript/package-lock.json
	cd typescript && npm ci
	@touch $@

python/.venv/.installed: python/requirements.txt
	"$(PYTHON)" -m venv --clear --without-pip python/.venv
	"$(PYTHON)" -m pip --python python/.venv install --quiet --requirement $<
	@touch $@
