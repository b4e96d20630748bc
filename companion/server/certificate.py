"""The self-signed certificate for phones. It is kept, so that a phone is warned about it less often."""

import ipaddress
import ssl
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from companion.store.private_files import write_private

FILE_NAME = "certificate.pem"
LIFETIME = timedelta(days=820)  # Apple's systems refuse a certificate that lasts over 825 days
RENEW_WITHIN = timedelta(days=7)


def kept_certificate(folder: Path, names: Sequence[str]) -> Path:
    """A file with a key and its certificate, made anew only if it is spoilt, running out or lacks a name."""
    path = folder / FILE_NAME
    wanted = [_general_name(name) for name in names]
    kept = _load(path)
    covered = list(kept.extensions.get_extension_for_class(x509.SubjectAlternativeName).value) if kept else []
    missing = [name for name in wanted if name not in covered]
    if kept is None or missing or kept.not_valid_after_utc < datetime.now(UTC) + RENEW_WITHIN:
        # Earlier names stay in, or a laptop that moves between two homes would get a new one at each.
        write_private(path, _make(covered + missing))
    return path


def fingerprint(path: Path) -> str:
    """The SHA-256 that a browser shows under its warning."""
    return x509.load_pem_x509_certificate(path.read_bytes()).fingerprint(hashes.SHA256()).hex(" ").upper()


def _load(path: Path) -> x509.Certificate | None:
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(path)
        certificate = x509.load_pem_x509_certificate(path.read_bytes())
        certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName)
    except (OSError, ValueError, x509.ExtensionNotFound):
        return None
    return certificate


def _general_name(name: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ipaddress.ip_address(name))
    except ValueError:
        return x509.DNSName(name)


def _make(names: list[x509.GeneralName]) -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "pyramid-cards")])
    start = datetime.now(UTC) - timedelta(days=1)  # a phone's clock may be behind
    certificate = (
        x509.CertificateBuilder(subject, subject, key.public_key(), x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(start + LIFETIME)
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return certificate.public_bytes(pem) + secret
